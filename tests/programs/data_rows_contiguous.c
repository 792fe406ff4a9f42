// device: 1
// A table of row pointers into one block is used, partly permuted by the host, and used again.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void fill(float **m, int rows, int cols, int k) {
#pragma omp parallel for
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) m[r][c] = m[r][c] * 2 + r * k + c;
}

int main(void) {
    int rows = 701, cols = 467;
    float *block = calloc(rows * cols, sizeof *block);
    float **m = malloc(rows * sizeof *m);
    for (int r = 0; r < rows; r++) m[r] = block + r * cols;
    fill(m, rows, cols, 3);
    for (int r = 0; r < rows / 2; r += 5) {
        float *t = m[r];
        m[r] = m[rows - 1 - r];
        m[rows - 1 - r] = t;
    }
    fill(m, rows, cols, 7);
    printf("block %016llx\n", hash(block, rows * cols * sizeof *block));
    free(m);
    free(block);
    return 0;
}
