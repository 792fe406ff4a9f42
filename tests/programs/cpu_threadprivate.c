// device: 0
// Threadprivate values are copied in, accumulated in a loop and collected in a later region.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static long tally;
static int factor;
#pragma omp threadprivate(tally, factor)

int main(void) {
    int n = 500009;
    long total = 0;
    int *a = malloc(n * sizeof *a);
    omp_set_dynamic(0);
    factor = 7;
#pragma omp parallel for copyin(factor)
    for (int i = 0; i < n; i++) {
        a[i] = i % 1013 * factor;
        tally += a[i];
    }
#pragma omp parallel reduction(+ : total)
    total += tally;
    printf("%ld\n", total);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
