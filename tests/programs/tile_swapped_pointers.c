// device: 1
// Two local arrays are used only through pointers that are swapped a tile-dependent number of
// times.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 128, TILES = 2111 };

int main(void) {
    int n = T * TILES;
    unsigned *data = malloc(n * sizeof *data);
    for (int i = 0; i < n; i++) data[i] = i * 2654435761u >> 12;
#pragma omp parallel for
    for (int t = 0; t < TILES; t++) {
        unsigned ping[T], pong[T], mixed[T], *src = ping, *dst = pong;
#pragma omp simd
        for (int i = 0; i < T; i++) ping[i] = data[t * T + i];
        for (int d = 1; d < 16 << t % 4; d *= 2) {
#pragma omp simd
            for (int i = 0; i < T; i++) dst[i] = src[i] + (i >= d ? src[i - d] : 0);
            unsigned *swap = src;
            src = dst;
            dst = swap;
        }
#pragma omp simd
        for (int i = 0; i < T; i++) mixed[i] = src[T - 1 - i] * 3;
#pragma omp simd
        for (int i = 0; i < T; i++) data[t * T + i] = mixed[(i + 9) % T] + src[i] - dst[i / 2];
    }
    printf("data %016llx\n", hash(data, n * sizeof *data));
    free(data);
    return 0;
}
