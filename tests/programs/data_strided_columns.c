// device: 3
// Writes to one channel or to whole columns interleave with bytes the loop must not touch.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int rows = 613, cols = 521, n = rows * cols;
    unsigned char *rgb = malloc(4 * n * sizeof *rgb);
    int *m = malloc(n * sizeof *m);
    for (int i = 0; i < 4 * n; i++) rgb[i] = (unsigned char)(i % 251);
    for (int i = 0; i < n; i++) m[i] = i;
#pragma omp parallel for
    for (int p = 0; p < n; p++) rgb[4 * p + 1] = (unsigned char)(p / 7);
#pragma omp parallel for
    for (int r = 0; r < rows; r++) m[r * cols + 17] = -r;
#pragma omp parallel for
    for (int c = 20; c < cols - 1; c++)
        for (int r = 1; r < rows; r++)
            m[r * cols + c] = m[(r - 1) * cols + c] + rgb[4 * (r * cols + c) + r % 3];
    printf("rgb %016llx\n", hash(rgb, 4 * n * sizeof *rgb));
    printf("m %016llx\n", hash(m, n * sizeof *m));
    free(rgb), free(m);
    return 0;
}
