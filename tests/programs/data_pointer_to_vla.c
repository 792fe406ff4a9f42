// device: 2
// Matrices are passed as variably modified parameters and held through pointers to rows.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void transpose(int rows, int cols, double in[rows][cols], double out[cols][rows]) {
#pragma omp parallel for
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) out[c][r] = in[r][c];
}

int main(void) {
    int rows = 431, cols = 617;
    double(*a)[cols] = malloc(rows * sizeof *a);
    double(*t)[rows] = malloc(cols * sizeof *t);
    int width = cols;
    cols = 1; /* the row type keeps the size it was declared with */
#pragma omp parallel for
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < width; c++) a[r][c] = r * 1000.0 + c * cols + sizeof a[0];
    transpose(rows, width, a, t);
    printf("t %016llx\n", hash(t, width * sizeof *t));
    free(a), free(t);
    return 0;
}
