// device: 2
// The inner bound depends on the outer index, both with and without collapse.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 701;
    double *m = calloc(n * n, sizeof *m);
    int *packed = malloc((n * (n + 1) / 2) * sizeof *packed);
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) m[i * n + j] = i + j * 0.5;
#pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) packed[i * (i + 1) / 2 + j] = (int)(2 * m[j * n + i]);
    printf("m %016llx\n", hash(m, n * n * sizeof *m));
    printf("packed %016llx\n", hash(packed, (n * (n + 1) / 2) * sizeof *packed));
    free(m), free(packed);
    return 0;
}
