// device: 0
// Per-thread histograms are indexed by omp_get_thread_num and merged afterwards.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 900001, bins = 61, threads = omp_get_max_threads();
    unsigned *key = malloc(n * sizeof *key);
    long *part = calloc(threads * bins, sizeof *part);
    long *hist = calloc(bins, sizeof *hist);
    for (int i = 0; i < n; i++) key[i] = i * 2654435761u >> 8;
#pragma omp parallel for
    for (int i = 0; i < n; i++) part[omp_get_thread_num() * bins + key[i] % bins] += i % 10;
    for (int t = 0; t < threads; t++)
        for (int b = 0; b < bins; b++) hist[b] += part[t * bins + b];
    printf("hist %016llx\n", hash(hist, bins * sizeof *hist));
    free(key), free(part), free(hist);
    return 0;
}
