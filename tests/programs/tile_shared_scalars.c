// device: 1
// Serial statements between phases compute scalars for later phases and update shared memory once
// per tile.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 64, TILES = 5003 };

int main(void) {
    int n = T * TILES;
    int *data = malloc(n * sizeof *data);
    int *visits = calloc(TILES, sizeof *visits);
    for (int i = 0; i < n; i++) data[i] = i * 37 % 1009;
#pragma omp parallel for
    for (int t = 0; t < TILES; t++) {
        int v[T], offset = t % 7, last = 0;
#pragma omp simd
        for (int i = 0; i < T; i++) v[i] = data[t * T + i] + offset;
        int pivot = v[T - 1] - v[3];
        offset += v[t % T];
        v[0] += 1000;
        visits[t] += 1 + (pivot > 0);
        if (pivot > 0) {
#pragma omp simd lastprivate(last)
            for (int i = 0; i < T; i++) v[i] = last = v[i] * 2 - pivot;
        }
#pragma omp simd
        for (int i = 0; i < T; i++) data[t * T + i] = v[T - 1 - i] + offset + last;
    }
    printf("data %016llx\n", hash(data, n * sizeof *data));
    printf("visits %016llx\n", hash(visits, TILES * sizeof *visits));
    free(data), free(visits);
    return 0;
}
