// device: 3
// One matrix is updated by rows, by columns and flat from the end, several times over.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int rows = 587, cols = 641, n = rows * cols;
    unsigned *m = malloc(n * sizeof *m);
    for (int i = 0; i < n; i++) m[i] = i;
    for (int pass = 0; pass < 3; pass++) {
#pragma omp parallel for
        for (int r = 0; r < rows; r++)
            for (int c = 1; c < cols; c++) m[r * cols + c] += m[r * cols + c - 1];
#pragma omp parallel for
        for (int c = 0; c < cols; c++)
            for (int r = 1; r < rows; r++) m[r * cols + c] ^= m[(r - 1) * cols + c] >> 1;
#pragma omp parallel for
        for (int i = n - 1; i >= n / 3; i--) m[i] = m[i] * 5 + pass;
    }
    printf("m %016llx\n", hash(m, n * sizeof *m));
    free(m);
    return 0;
}
