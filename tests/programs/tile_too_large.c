// device: 1
// Three local arrays that are live together take about 470 KB, and phases run 20011 iterations.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 20011, TILES = 23 };

int main(void) {
    int n = T * TILES;
    double *data = malloc(n * sizeof *data);
    for (int i = 0; i < n; i++) data[i] = i % 4099;
#pragma omp parallel for
    for (int t = 0; t < TILES; t++) {
        double a[T], b[T], c[T];
#pragma omp simd
        for (int i = 0; i < T; i++) a[i] = data[t * T + i];
#pragma omp simd
        for (int i = 0; i < T; i++) b[i] = a[T - 1 - i] * 0.5 + t;
#pragma omp simd
        for (int i = 0; i < T; i++) c[i] = b[(i + 7001) % T] - a[i];
#pragma omp simd
        for (int i = 0; i < T; i++) data[t * T + i] = a[i / 2] + b[i] * c[T - 1 - i];
    }
    printf("data %016llx\n", hash(data, n * sizeof *data));
    free(data);
    return 0;
}
