// device: 1
// A zero-initialised local array and one that a phase only partly overwrites keep their other
// elements.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 100, TILES = 3001 };

int main(void) {
    int n = T * TILES;
    int *data = malloc(n * sizeof *data);
    for (int i = 0; i < n; i++) data[i] = i % 883;
#pragma omp parallel for
    for (int t = 0; t < TILES; t++) {
        int base[T], scratch[T], marks[T] = {0};
#pragma omp simd
        for (int i = 0; i < T; i++) base[i] = data[t * T + i];
#pragma omp simd
        for (int i = 0; i < T; i++) scratch[i] = data[t * T + T - 1 - i] * 5 + 1;
#pragma omp simd
        for (int i = 0; i < T; i++) data[t * T + i] = scratch[(i + 3) % T];
#pragma omp simd
        for (int i = 0; i < T / 2; i++) base[2 * i] = -i;
#pragma omp simd
        for (int i = 0; i < T; i++)
            if ((i + t) % 3 == 0) marks[i] = t;
#pragma omp simd
        for (int i = 0; i < T; i++) data[t * T + i] += base[T - 1 - i] + marks[(i + 1) % T];
    }
    printf("data %016llx\n", hash(data, n * sizeof *data));
    free(data);
    return 0;
}
