// device: 1
// Results are read and changed while every signal is blocked, and the mask reads back as it was
// set.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void step(unsigned *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = a[i] * 5 + i;
}

static int segv_blocked(void) {
    sigset_t now;
    if (pthread_sigmask(SIG_BLOCK, NULL, &now)) exit(1);
    return sigismember(&now, SIGSEGV);
}

int main(void) {
    int n = 600011;
    unsigned *a = calloc(n, sizeof *a);
    sigset_t all, before;
    sigfillset(&all);
    step(a, n);
    if (pthread_sigmask(SIG_BLOCK, &all, &before)) return 1;
    printf("a %016llx\n", hash(a, n * sizeof *a));
    a[n / 3] += 17;
    step(a, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("blocked: %d\n", segv_blocked());
    if (pthread_sigmask(SIG_SETMASK, &before, NULL)) return 1;
    printf("blocked: %d\n", segv_blocked());
    step(a, n);
    if (sigprocmask(SIG_SETMASK, &all, NULL)) return 1;
    a[n - 1] ^= a[0];
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
