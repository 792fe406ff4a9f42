// device: 3
// Steps of 3, -3 and a run-time value skip the elements between them and may overshoot the bound.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void mark(long *a, int from, int to, int step) {
#pragma omp parallel for
    for (int i = from; i < to; i += step) a[i] = a[i] * 2 + step;
}

int main(void) {
    int n = 500003;
    long *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = -i;
#pragma omp parallel for
    for (int i = 1; i < n; i += 3) a[i] = 7L * i;
#pragma omp parallel for
    for (int i = n - 2; i >= 2; i -= 3) a[i] += 1000;
    printf("a %016llx\n", hash(a, n * sizeof *a));
    mark(a, 5, n, 7);
    mark(a, 0, n - 1, 4099);
    mark(a, 9, n, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
