// device: 2
// A SIGSEGV handler installed after the first loop sees the fault on the program's own guard page
// and no other.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hash.h"

static char *guard;
static size_t page;
static volatile sig_atomic_t faults;

static void on_fault(int sig, siginfo_t *info, void *context) {
    (void)sig, (void)context;
    if (info->si_addr != guard || mprotect(guard, page, PROT_READ | PROT_WRITE)) _exit(9);
    faults++;
}

int main(void) {
    int n = 500009;
    int *a = malloc(n * sizeof *a);
    page = (size_t)sysconf(_SC_PAGESIZE);
    guard = mmap(NULL, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED) return 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i * 3;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, old;
    if (sigaction(SIGSEGV, &action, &old)) return 1;
    printf("was default: %d\n", old.sa_handler == SIG_DFL);
    printf("a %016llx\n", hash(a, n * sizeof *a));
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] ^= i % 255;
    *(volatile char *)guard = 1;
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("faults: %d\n", (int)faults);
    free(a);
    return 0;
}
