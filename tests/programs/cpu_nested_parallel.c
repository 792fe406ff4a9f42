// device: 0
// A parallel loop over blocks calls a function with its own parallel loop.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static long fill(int *row, int n, int k) {
    long sum = 0;
#pragma omp parallel for num_threads(2) reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += row[i] = i % 1009 * k;
    return sum;
}

int main(void) {
    enum { BLOCKS = 7, LEN = 60013 };
    long sums[BLOCKS];
    int *a = malloc(BLOCKS * LEN * sizeof *a);
    omp_set_max_active_levels(2);
#pragma omp parallel for
    for (int b = 0; b < BLOCKS; b++) sums[b] = fill(a + b * LEN, LEN, b + 1);
    printf("sums %016llx\n", hash(sums, sizeof sums));
    printf("a %016llx\n", hash(a, BLOCKS * LEN * sizeof *a));
    free(a);
    return 0;
}
