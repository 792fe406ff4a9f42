// device: 3
// Worksharing loops inside one parallel region are ordered by single, nowait and barrier.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007, rounds = 0;
    long sum = 0, shift = 0;
    long *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
#pragma omp parallel
    {
        for (int step = 0; step < 3; step++) {
            int k = step * 2 + 1;
#pragma omp for nowait
            for (int i = 0; i < n; i++) a[i] = i % 1000 * k + shift;
#pragma omp for nowait
            for (int i = 0; i < n; i++) b[i] = i % 77 - k;
#pragma omp barrier
#pragma omp for reduction(+ : sum)
            for (int i = 0; i < n; i++) sum += a[i] * b[n - 1 - i];
#pragma omp single
            {
                shift = sum % 101 + a[n / 2];
                rounds++;
            }
        }
    }
    printf("%ld %ld %d\n", sum, shift, rounds);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(b);
    return 0;
}
