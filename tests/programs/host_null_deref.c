// device: 1
// A null dereference in a child forked after a loop still ends the child with SIGSEGV.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hash.h"

int main(void) {
    int n = 400009, status;
    int *a = malloc(n * sizeof *a);
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i * 5;
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        alarm(10);
        volatile int *volatile nowhere = NULL;
        *nowhere = a[n / 2];
        _exit(0);
    }
    if (waitpid(child, &status, 0) != child) return 1;
    printf("killed by SIGSEGV: %d\n", WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
