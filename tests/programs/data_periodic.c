// device: 3
// Periodic and reversed subscripts reach the far end of the array.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 350003;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i * 0.5;
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) b[i] = a[(i + n - 1) % n] - 2 * a[(i + 1) % n];
#pragma omp parallel for
        for (int i = 0; i < n; i++) a[n - 1 - i] = b[i] + b[i / 2];
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(b);
    return 0;
}
