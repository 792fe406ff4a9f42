// device: 1
// A forked child sees what a loop wrote and changes only its own copy, and loops go on after fork
// and system().
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hash.h"

static void step(unsigned *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = a[i] * 5 + i;
}

int main(void) {
    int n = 500009, status;
    unsigned *a = calloc(n, sizeof *a);
    step(a, n);
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) {
        printf("child %016llx\n", hash(a, n * sizeof *a));
        memset(a, 0, n * sizeof *a);
        fflush(stdout);
        _exit(a[7] + 3);
    }
    step(a, n);
    if (waitpid(child, &status, 0) != child) return 1;
    printf("child status %d\n", WEXITSTATUS(status));
    fflush(stdout);
    step(a, n);
    status = system("exit 5");
    printf("shell status %d\n", WEXITSTATUS(status));
    step(a, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
