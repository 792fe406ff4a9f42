// device: 1
// A timer's handler reads results while the main thread is in malloc, in a loop or in I/O.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#include "hash.h"

enum { N = 500009 };
static unsigned *a;
static volatile unsigned ticks, wrong;

/* Loops leave the odd elements alone. */
static void on_tick(int signal_number) {
    unsigned at = ++ticks * 20482 % (N - 1) | 1;
    wrong += a[at] != at || signal_number != SIGALRM;
}

int main(void) {
    a = malloc(N * sizeof *a);
    for (int i = 0; i < N; i++) a[i] = i;
    signal(SIGALRM, on_tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 700}, {0, 700}}, NULL);
    for (int step = 0; step < 40; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i += 2) a[i] = a[i] * 3 + step;
        for (int k = 0; k < 3000; k++) {
            char *volatile scrap = malloc(2000 + k * 97);
            free(scrap);
        }
    }
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    printf("%u wrong, %016llx\n", wrong, hash(a, N * sizeof *a));
    free(a);
    return 0;
}
