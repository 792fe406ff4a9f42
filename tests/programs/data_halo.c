// device: 2
// Stencils read a halo of uneven width around each iteration, over several sweeps.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 400009;
    int *a = malloc(n * sizeof *a);
    int *b = calloc(n, sizeof *b);
    for (int i = 0; i < n; i++) a[i] = (int)(i * 2654435761u >> 20);
    for (int step = 0; step < 4; step++) {
#pragma omp parallel for
        for (int i = 3; i < n - 1; i++) b[i] = (a[i - 3] + 2 * a[i] + a[i + 1]) % 10007;
#pragma omp parallel for
        for (int i = 1; i < n - 2000; i++) a[i] = (b[i - 1] + b[i + 2000]) % 10009;
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    free(a), free(b);
    return 0;
}
