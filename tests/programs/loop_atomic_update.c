// device: 1
// Atomic updates of int, long, double and byte elements and of a shared scalar from all iterations
// are all kept.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 270001, bins = 5003;
    long total = 7;
    unsigned *key = malloc(n * sizeof *key);
    int *count = calloc(bins, sizeof *count);
    double *weight = calloc(bins, sizeof *weight);
    unsigned char *seen = calloc(bins, sizeof *seen);
    for (int i = 0; i < n; i++) key[i] = i * 2654435761u >> 7;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int b = key[i] % bins;
#pragma omp atomic
        count[b]++;
#pragma omp atomic update
        weight[b] += (i % 64) * 0.25;
#pragma omp atomic
        seen[b] ^= 1 << i % 8;
        if (i % 100 == 0) {
#pragma omp atomic
            total -= b;
        }
    }
    printf("count %016llx\n", hash(count, bins * sizeof *count));
    printf("weight %016llx\n", hash(weight, bins * sizeof *weight));
    printf("seen %016llx\n", hash(seen, bins * sizeof *seen));
    printf("%ld\n", total);
    free(key), free(count), free(weight), free(seen);
    return 0;
}
