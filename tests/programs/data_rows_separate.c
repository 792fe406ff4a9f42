// device: 2
// Every row of a ragged matrix is its own allocation, and a loop reads the neighbouring row.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int rows = 307;
    int **a = malloc(rows * sizeof *a), **b = malloc(rows * sizeof *b);
    int *length = malloc(rows * sizeof *length);
    for (int r = 0; r < rows; r++) {
        length[r] = 700 + 3 * r;
        a[r] = malloc(length[r] * sizeof(int));
        b[r] = calloc(length[r], sizeof(int));
    }
#pragma omp parallel for
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < length[r]; c++) a[r][c] = r * c % 1009;
#pragma omp parallel for
    for (int r = 0; r < rows - 1; r++)
        for (int c = 0; c < length[r]; c++) b[r][c] = a[r][c] - 2 * a[r + 1][c + 1];
    unsigned long long h = 0;
    for (int r = 0; r < rows; r++) {
        h = h * 31 + hash(b[r], length[r] * sizeof(int));
        free(a[r]), free(b[r]);
    }
    printf("%016llx\n", h);
    free(a), free(b);
    free(length);
    return 0;
}
