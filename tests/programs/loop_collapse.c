// device: 2
// Collapsed nests of two and three loops have offsets, steps and a down-counting level.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int nx = 67, ny = 91, nz = 103, n = nx * ny * nz;
    int *a = calloc(n, sizeof *a);
#pragma omp parallel for collapse(3)
    for (int i = 1; i < nx; i++)
        for (int j = ny - 1; j >= 0; j--)
            for (int k = 2; k < nz; k += 2) a[(i * ny + j) * nz + k] = i * 10000 + j * 100 + k;
    printf("a %016llx\n", hash(a, n * sizeof *a));
#pragma omp parallel for collapse(2)
    for (int i = 0; i < nx; i++)
        for (long j = 3; j <= ny - 3; j += 3) {
            int run = 0;
            for (int k = 0; k < nz; k++) {
                run += a[(i * ny + j) * nz + k] % 97;
                a[(i * ny + j) * nz + k] = run;
            }
        }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
