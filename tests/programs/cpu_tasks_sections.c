// device: 0
// Recursive tasks, a taskloop and sections work on shared arrays.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static long total(const int *a, int n) {
    long left = 0, right = 0;
    if (n < 20000) {
        for (int i = 0; i < n; i++) left += (long)a[i] * (i % 7);
        return left;
    }
#pragma omp task shared(left)
    left = total(a, n / 2);
    right = total(a + n / 2, n - n / 2);
#pragma omp taskwait
    return left + 2 * right;
}

int main(void) {
    int n = 500009;
    int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
#pragma omp parallel sections
    {
#pragma omp section
        for (int i = 0; i < n; i++) a[i] = i % 1021;
#pragma omp section
        for (int i = 0; i < n; i++) b[i] = i % 17;
    }
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskloop grainsize(30000)
        for (size_t i = 0; i < (size_t)n; i++) a[i] *= b[n - 1 - i];
        printf("%ld\n", total(a, n));
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(b);
    return 0;
}
