// device: 2
// A sparse matrix with empty and long rows multiplies a vector and is then scaled in place.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 60013;
    int *start = malloc((n + 1) * sizeof *start);
    start[0] = 0;
    for (int r = 0; r < n; r++) start[r + 1] = start[r] + (r % 5000 == 7 ? 3001 : r % 11);
    int nnz = start[n];
    int *col = malloc(nnz * sizeof *col);
    double *val = malloc(nnz * sizeof *val);
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    for (int k = 0; k < nnz; k++) {
        col[k] = (int)(k * 7919L % n);
        val[k] = k % 9 - 3.5;
    }
    for (int r = 0; r < n; r++) x[r] = r % 101;
    for (int pass = 0; pass < 2; pass++) {
#pragma omp parallel for
        for (int r = 0; r < n; r++) {
            double s = 0;
            for (int k = start[r]; k < start[r + 1]; k++) s += val[k] * x[col[k]];
            y[r] = s;
        }
#pragma omp parallel for
        for (int r = 0; r < n; r++)
            for (int k = start[r]; k < start[r + 1]; k++) val[k] *= 1 + r % 3;
        printf("y %016llx\n", hash(y, n * sizeof *y));
    }
    printf("val %016llx\n", hash(val, nnz * sizeof *val));
    free(start), free(col), free(val), free(x), free(y);
    return 0;
}
