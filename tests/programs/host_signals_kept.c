// device: 1
// Handlers installed before the first loop still get their signals after it, and other signals keep
// their defaults.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 700001 };
static unsigned *a;
static volatile sig_atomic_t seen;

static void checkpoint(int signal_number) {
    (void)signal_number;
    seen += a[N / 2] % 1000;
}

int main(void) {
    struct sigaction action = {.sa_handler = checkpoint};
    sigfillset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    a = calloc(N, sizeof *a);
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) a[i] = a[i] * 5 + i + step;
        raise(SIGUSR1);
        printf("step %d: %d\n", step, (int)seen);
    }
    int others[] = {SIGFPE, SIGILL, SIGTERM, SIGABRT, SIGUSR2};
    for (int k = 0; k < 5; k++) {
        sigaction(others[k], NULL, &action);
        printf("signal %d default: %d\n", others[k], action.sa_handler == SIG_DFL);
    }
    free(a);
    return 0;
}
