// device: 1
// An array read at the top of a serial loop and written in its middle stays live while later
// scratch arrays come and go.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { T = 96, TILES = 2803 };

int main(void) {
    int n = T * TILES;
    unsigned *out = malloc(n * sizeof *out);
#pragma omp parallel for
    for (int t = 0; t < TILES; t++) {
        unsigned carry[T], early[T], late[T], total[T];
#pragma omp simd
        for (int i = 0; i < T; i++) {
            carry[i] = t * T + i;
            total[i] = 0;
        }
        for (int step = 0; step < 4; step++) {
#pragma omp simd
            for (int i = 0; i < T; i++) early[i] = carry[(i + 1) % T] * 3 + step;
#pragma omp simd
            for (int i = 0; i < T; i++) carry[i] = early[T - 1 - i] ^ early[i] >> 2;
#pragma omp simd
            for (int i = 0; i < T; i++) late[i] = total[(i + 5) % T] + early[i / 2];
#pragma omp simd
            for (int i = 0; i < T; i++) total[i] = late[T - 1 - i] * 7;
        }
#pragma omp simd
        for (int i = 0; i < T; i++) out[t * T + i] = total[i];
    }
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(out);
    return 0;
}
