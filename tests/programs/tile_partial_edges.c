// device: 1
// A two-pass blur on 2-D tiles with halos handles the partial tiles at the right and bottom edges.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { TH = 16, TW = 32 };
static int clamp(int v, int n) { return v < 0 ? 0 : v >= n ? n - 1 : v; }

int main(void) {
    int h = 529, w = 739;
    int *in = malloc(h * w * sizeof *in), *out = malloc(h * w * sizeof *out);
    for (int i = 0; i < h * w; i++) in[i] = (int)(i * 2654435761u >> 24);
#pragma omp parallel for collapse(2)
    for (int y0 = 0; y0 < h; y0 += TH)
        for (int x0 = 0; x0 < w; x0 += TW) {
            int patch[TH + 2][TW + 2], across[TH + 2][TW];
            int th = h - y0 < TH ? h - y0 : TH, tw = w - x0 < TW ? w - x0 : TW;
#pragma omp simd collapse(2)
            for (int y = 0; y < th + 2; y++)
                for (int x = 0; x < tw + 2; x++)
                    patch[y][x] = in[clamp(y0 + y - 1, h) * w + clamp(x0 + x - 1, w)];
#pragma omp simd collapse(2)
            for (int y = 0; y < th + 2; y++)
                for (int x = 0; x < tw; x++)
                    across[y][x] = patch[y][x] + 2 * patch[y][x + 1] + patch[y][x + 2];
            for (int y = 0; y < th; y++) {
#pragma omp simd
                for (int x = 0; x < tw; x++)
                    out[(y0 + y) * w + x0 + x] =
                        across[y][x] + 2 * across[y + 1][x] + across[y + 2][x];
            }
        }
    printf("out %016llx\n", hash(out, h * w * sizeof *out));
    free(in), free(out);
    return 0;
}
