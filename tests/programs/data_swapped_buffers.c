// device: 1
// A heat solver swaps its two buffers every step, and each buffer keeps its own boundary.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int nx = 503, ny = 401, n = nx * ny;
    double *now = malloc(n * sizeof *now), *next = malloc(n * sizeof *next);
    for (int i = 0; i < n; i++) {
        now[i] = i % 257;
        next[i] = i % 3;
    }
    for (int step = 0; step < 21; step++) {
#pragma omp parallel for
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                int c = y * nx + x;
                next[c] = now[c] +
                          0.2 * (now[c - 1] + now[c + 1] + now[c - nx] + now[c + nx] - 4 * now[c]);
            }
        double *t = now;
        now = next;
        next = t;
    }
    printf("now %016llx\n", hash(now, n * sizeof *now));
    printf("next %016llx\n", hash(next, n * sizeof *next));
    free(now), free(next);
    return 0;
}
