// device: 0
// A private pointer names a different buffer in each thread, used as scratch in one loop and for
// partial sums in another.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    enum { WIDTH = 48 };
    int n = 40009, most = omp_get_max_threads();
    unsigned *out = malloc(n * sizeof *out), *slabs = calloc(most * WIDTH, sizeof *slabs), *work;
#pragma omp parallel private(work)
    {
        work = malloc(WIDTH * sizeof *work);
#pragma omp for
        for (int i = 0; i < n; i++) {
            unsigned mix = 0;
            for (int k = 0; k < WIDTH; k++) work[k] = (i + k) * 2654435761u;
            for (int k = 0; k < WIDTH; k++) mix = mix * 31 + work[(5 * k + i) % WIDTH];
            out[i] = mix;
        }
        free(work);
        work = slabs + omp_get_thread_num() * WIDTH;
#pragma omp for
        for (int i = 0; i < n; i++) work[(out[i] >> 8) % WIDTH] += i;
    }
    for (int t = 1; t < most; t++)
        for (int k = 0; k < WIDTH; k++) slabs[k] += slabs[t * WIDTH + k];
    printf("out %016llx\n", hash(out, n * sizeof *out));
    printf("sums %016llx\n", hash(slabs, WIDTH * sizeof *slabs));
    free(out), free(slabs);
    return 0;
}
