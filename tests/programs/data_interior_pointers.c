// device: 2
// Arrays are reached through interior pointers with negative subscripts and through a
// one-past-the-end pointer.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void ramp(double *centre, int reach) {
#pragma omp parallel for
    for (int i = -reach; i <= reach; i++) centre[i] += i * 0.5;
}

int main(void) {
    int n = 500009;
    double *a = calloc(n, sizeof *a);
    double *tail = malloc(1001 * sizeof *tail);
    ramp(a + n / 2, n / 2);
    ramp(a + 1237, 1000);
    ramp(a + n - 100001, 100000);
    const double *end = a + n;
#pragma omp parallel for
    for (int i = 0; i < 1001; i++) tail[i] = end[-1 - 3 * i];
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("tail %016llx\n", hash(tail, 1001 * sizeof *tail));
    free(a), free(tail);
    return 0;
}
