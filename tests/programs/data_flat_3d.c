// device: 1
// A seven-point stencil on a flattened, padded 3-D grid leaves the boundary and the padding alone.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void smooth(int nx, int ny, int nz, int pitch, const float *restrict u, float *restrict v) {
#pragma omp parallel for
    for (int z = 1; z < nz - 1; z++)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                long c = ((long)z * ny + y) * pitch + x, plane = (long)ny * pitch;
                v[c] = (u[c - 1] + u[c + 1] + u[c - pitch] + u[c + pitch] + u[c - plane] +
                        u[c + plane]) /
                       6;
            }
}

int main(void) {
    int nx = 93, ny = 71, nz = 83, pitch = 97, n = pitch * ny * nz;
    float *u = malloc(n * sizeof *u), *v = malloc(n * sizeof *v);
    for (int i = 0; i < n; i++) {
        u[i] = i % 1009;
        v[i] = -1;
    }
    smooth(nx, ny, nz, pitch, u, v);
    smooth(nx, ny, nz, pitch, v, u);
    printf("u %016llx\n", hash(u, n * sizeof *u));
    printf("v %016llx\n", hash(v, n * sizeof *v));
    free(u), free(v);
    return 0;
}
