// device: 2
// Whole arrays and sections with a lower bound are reduced, and elements outside the section are
// left alone.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 900001, bins = 97, top[8] = {0};
    int *key = malloc(n * sizeof *key);
    long *hist = malloc((bins + 10) * sizeof *hist);
    for (int i = 0; i < n; i++) key[i] = (int)(i * 2654435761u >> 9);
    for (int b = 0; b < bins + 10; b++) hist[b] = 1000 + b;
#pragma omp parallel for reduction(+ : hist[ : bins])
    for (int i = 0; i < n; i++) hist[key[i] % bins] += i % 3;
    printf("hist %016llx\n", hash(hist, (bins + 10) * sizeof *hist));
#pragma omp parallel for reduction(+ : hist[4 : 20]) reduction(max : top)
    for (int i = 0; i < n; i++) {
        hist[4 + key[i] % 20]++;
        if (key[i] > top[i % 8]) top[i % 8] = key[i];
    }
    printf("hist %016llx\n", hash(hist, (bins + 10) * sizeof *hist));
    printf("top %016llx\n", hash(top, sizeof top));
    free(key), free(hist);
    return 0;
}
