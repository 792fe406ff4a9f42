// device: 1
// A body uses memset and memcpy on local buffers, on rows of a shared array and to read a float's
// bits.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"

int main(void) {
    int rows = 20011, width = 13;
    float *in = malloc(rows * width * sizeof *in);
    uint32_t *out = malloc(rows * 16 * sizeof *out);
    for (int i = 0; i < rows * width; i++) in[i] = i * 0.5f;
#pragma omp parallel for
    for (int r = 0; r < rows; r++) {
        float line[16];
        uint32_t bits;
        memset(line, 0, sizeof line);
        memcpy(line + 1, in + r * width, width * sizeof(float));
        for (int k = 0; k < 15; k++) line[k] += line[k + 1];
        memcpy(&bits, &line[r % 16], sizeof bits);
        memset(out + r * 16, r & 0x7f, 16 * sizeof *out);
        memcpy(out + r * 16, line, (r % 15) * sizeof(float));
        out[r * 16 + 15] = bits;
    }
    printf("out %016llx\n", hash(out, rows * 16 * sizeof *out));
    free(in), free(out);
    return 0;
}
