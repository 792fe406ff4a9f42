// device: 1
// An atexit handler registered before any loop, and a destructor after it, are the first to read
// the results.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { N = 400009 };
static long *first, *second;

static void report(void) { printf("first %016llx\n", hash(first, N * sizeof *first)); }

__attribute__((destructor)) static void last_report(void) {
    printf("second %016llx\n", hash(second, N * sizeof *second));
}

int main(void) {
    if (atexit(report)) return 1;
    first = malloc(N * sizeof *first);
    second = malloc(N * sizeof *second);
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        first[i] = (long)i * i;
        second[i] = 5 - 3L * i;
    }
    puts("leaving");
    exit(0);
}
