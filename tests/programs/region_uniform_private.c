// device: 2
// Private scalars that every thread sets to the same values before a loop serve as its bound,
// factor and array.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007, level, last = -1;
    double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), factor = -1, *target;
#pragma omp parallel private(level, last, factor, target)
    for (level = 1; level <= 5; level++) {
        factor = 1.0 / (level + 2);
        last = n - 1000 * level;
        target = level % 2 ? a : b;
#pragma omp for
        for (int i = level; i < last; i++) target[i] += factor * (i % 509);
        factor = factor * factor + target[last / 2];
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < last; i++) a[i] = a[i] * 0.5 + b[i] + factor;
    }
    printf("%d %.0f\n", last, factor);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    free(a), free(b);
    return 0;
}
