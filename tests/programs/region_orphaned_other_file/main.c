// device: 2
// Orphaned loops of a second file, one with a reduction, are called from outside and from inside a
// region.
#include "smooth.h"
#include <stdio.h>
#include <stdlib.h>

#include "../hash.h"

int main(void) {
    int n = 300007;
    int *a = malloc(n * sizeof *a), *b = calloc(n, sizeof *b);
    for (int i = 0; i < n; i++) a[i] = (int)(i * 2654435761u >> 20);
    smooth(b, a, n);
    measure(a, b, n);
    printf("%ld\n", distance);
#pragma omp parallel
    for (int pass = 0; pass < 3; pass++) {
        smooth(a, b, n);
        smooth(b, a, n);
        measure(a, b, n);
#pragma omp master
        printf("%ld\n", distance);
#pragma omp barrier
    }
    smooth(a, b, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(b);
    return 0;
}
