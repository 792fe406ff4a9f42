// device: 1
// Phase reductions feed the next phase and the outer loop's own reduction.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 200, TILES = 1511 };

int main(void) {
    int n = T * TILES;
    long total = 11;
    int *in = malloc(n * sizeof *in);
    double *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) in[i] = (int)(i * 2654435761u >> 21) - 3000;
#pragma omp parallel for reduction(+ : total)
    for (int t = 0; t < TILES; t++) {
        int v[T], top = INT_MIN;
        long sum = t;
#pragma omp simd reduction(max : top)
        for (int i = 0; i < T; i++) {
            v[i] = in[t * T + i];
            top = v[i] > top ? v[i] : top;
        }
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < T; i++) sum += top - v[T - 1 - i];
#pragma omp simd
        for (int i = 0; i < T; i++) out[t * T + i] = (double)v[i] / sum;
        total += sum * (t % 13);
    }
    printf("%ld\n", total);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(in), free(out);
    return 0;
}
