// device: 3
// Each thread allocates a buffer that every iteration writes before it reads.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 20011, width = 37;
    unsigned *out = malloc(n * sizeof *out), *work;
#pragma omp parallel
    {
        unsigned *line = malloc(width * sizeof *line);
        if (!line) abort();
#pragma omp for
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < width; k++) line[k] = (i + k) * 2654435761u;
            out[i] = line[i % width] + line[line[0] % width];
        }
        free(line);
    }
    width = 3000;
#pragma omp parallel private(work)
    {
        work = (unsigned *)malloc(sizeof(unsigned) * width);
#pragma omp for schedule(dynamic, 4)
        for (int i = 0; i < 500; i++) {
            for (int k = 0; k < width; k++) work[k] = out[i] * k;
            for (int k = 0; k < width; k++) out[i] += work[width - 1 - k] >> k % 7;
        }
        free(work);
    }
#pragma omp parallel
    {
        /* Each iteration leaves the buffer as it found it. */
        int *seen = calloc(50, sizeof *seen);
#pragma omp for
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < 9; k++) out[i] += seen[(i * k + k / 4) % 50]++;
            for (int k = 0; k < 9; k++) seen[(i * k + k / 4) % 50] = 0;
        }
        free(seen);
    }
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(out);
    return 0;
}
