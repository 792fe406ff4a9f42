// device: 1
// A product with 48 rows runs in i-k-j order, so each element adds its rounded terms in the order
// of k.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void multiply(int rows, int inner, int cols, const float *a, const float *b, float *c) {
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) c[i * cols + j] *= 0.5f;
        for (int k = 0; k < inner; k++) {
            float aik = a[i * inner + k];
            for (int j = 0; j < cols; j++) c[i * cols + j] += aik * b[k * cols + j];
        }
    }
}

int main(void) {
    int rows = 48, inner = 257, cols = 1531;
    float *a = malloc(rows * inner * sizeof *a), *b = malloc(inner * cols * sizeof *b);
    float *c = calloc(rows * cols, sizeof *c);
    for (int i = 0; i < rows * inner; i++) a[i] = (i % 173 - 80) / 7.0f;
    for (int i = 0; i < inner * cols; i++) b[i] = (i % 311 - 150) / 13.0f;
    for (int pass = 0; pass < 2; pass++) {
        multiply(rows, inner, cols, a, b, c);
        printf("c %016llx\n", hash(c, rows * cols * sizeof *c));
    }
    free(a), free(b), free(c);
    return 0;
}
