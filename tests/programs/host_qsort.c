// device: 2
// The C library sorts and searches an array between two loops.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static int compare(const void *a, const void *b) {
    unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
    return (x > y) - (x < y);
}

int main(void) {
    int n = 270007;
    unsigned *a = malloc(n * sizeof *a), *gap = malloc(n * sizeof *gap);
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i * 2654435761u;
    qsort(a, n, sizeof *a, compare);
#pragma omp parallel for
    for (int i = 0; i < n; i++) gap[i] = i ? a[i] - a[i - 1] : 0;
    unsigned key = 1234 * 2654435761u, *at = bsearch(&key, a, n, sizeof *a, compare);
    printf("%td\n", at ? at - a : -1);
    printf("gap %016llx\n", hash(gap, n * sizeof *gap));
    free(a), free(gap);
    return 0;
}
