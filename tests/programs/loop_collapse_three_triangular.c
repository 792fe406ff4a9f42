// device: 2
// Three collapsed loops whose bounds depend on outer indices visit each of their cells once and no
// other.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 67;
    long cells = 0;
    int *visits = calloc(n * n * n, sizeof *visits);
#pragma omp parallel for collapse(3) reduction(+ : cells)
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k <= i; k++) {
                visits[(i * n + j) * n + k] += 1;
                cells++;
            }
    printf("%ld %016llx\n", cells, hash(visits, n * n * n * sizeof *visits));
#pragma omp parallel for collapse(3) reduction(+ : cells)
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++)
            for (int k = j; k < n; k++) {
                visits[(i * n + j) * n + k] += 16;
                cells++;
            }
    printf("%ld %016llx\n", cells, hash(visits, n * n * n * sizeof *visits));
    free(visits);
    return 0;
}
