// device: 1
// Four local arrays of different types live one after another, while a fifth lives through all
// phases.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 128, TILES = 2003 };

int main(void) {
    int n = T * TILES;
    double *in = malloc(n * sizeof *in), *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) in[i] = i % 1021;
#pragma omp parallel for
    for (int t = 0; t < TILES; t++) {
        double keep[T], a[T], d[T];
        float b[T];
        short c[T];
#pragma omp simd
        for (int i = 0; i < T; i++) {
            keep[i] = in[t * T + i];
            a[i] = keep[i] * 2 + 1;
        }
#pragma omp simd
        for (int i = 0; i < T; i++) b[i] = (float)(a[T - 1 - i] + a[i / 2]);
#pragma omp simd
        for (int i = 0; i < T; i++) c[i] = (short)(b[(i + 1) % T] - b[i / 3]);
#pragma omp simd
        for (int i = 0; i < T; i++) d[i] = c[i ^ 37] * 0.5;
#pragma omp simd
        for (int i = 0; i < T; i++) out[t * T + i] = d[(i + 64) % T] + keep[T - 1 - i];
    }
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(in), free(out);
    return 0;
}
