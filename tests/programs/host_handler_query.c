// device: 1
// sigaction and signal report the program's own SIGSEGV handler, and results stay readable after it
// is reset.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hash.h"

static void detailed(int sig, siginfo_t *info, void *context) {
    (void)sig, (void)info, (void)context;
    _exit(8);
}

static void plain(int sig) { _exit(sig); }

static void step(unsigned *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = a[i] * 9 + i;
}

int main(void) {
    int n = 500009;
    unsigned *a = calloc(n, sizeof *a);
    struct sigaction mine = {.sa_sigaction = detailed, .sa_flags = SA_SIGINFO | SA_RESETHAND}, seen;
    sigemptyset(&mine.sa_mask);
    sigaddset(&mine.sa_mask, SIGUSR2);
    if (sigaction(SIGSEGV, &mine, NULL)) return 1;
    step(a, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    if (sigaction(SIGSEGV, NULL, &seen)) return 1;
    printf("own handler: %d\n", seen.sa_sigaction == detailed);
    printf("flags: %d %d %d\n", !!(seen.sa_flags & SA_SIGINFO), !!(seen.sa_flags & SA_RESETHAND),
           !!(seen.sa_flags & SA_ONSTACK));
    printf("mask: %d %d\n", sigismember(&seen.sa_mask, SIGUSR2),
           sigismember(&seen.sa_mask, SIGUSR1));
    if (signal(SIGSEGV, plain) == SIG_ERR) return 1;
    step(a, n);
    printf("own handler: %d\n", signal(SIGSEGV, SIG_DFL) == plain);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    step(a, n);
    if (sigaction(SIGSEGV, NULL, &seen)) return 1;
    printf("default: %d\n", seen.sa_handler == SIG_DFL);
    if (sigaction(SIGBUS, NULL, &seen)) return 1;
    printf("default: %d\n", seen.sa_handler == SIG_DFL);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
