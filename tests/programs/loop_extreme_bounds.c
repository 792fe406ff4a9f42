// device: 4
// Ranges that touch INT_MAX, INT_MIN and UINT_MAX or cross 2^32 do not wrap.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007, base = INT_MAX - n;
    long *a = malloc(n * sizeof *a);
#pragma omp parallel for
    for (int i = base; i < INT_MAX; i++) a[i - base] = i;
#pragma omp parallel for
    for (int i = INT_MIN + n; i > INT_MIN; i--) a[i - (INT_MIN + 1)] += i / 3;
    unsigned ubase = UINT_MAX - (unsigned)n;
#pragma omp parallel for
    for (unsigned u = ubase; u < UINT_MAX; u++) a[u - ubase] += u >> 1;
    long lbase = (1L << 32) - 1000;
#pragma omp parallel for
    for (long l = lbase; l < lbase + n; l++) a[l - lbase] += l % 1000003;
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("%ld %ld\n", a[0], a[n - 1]);
    free(a);
    return 0;
}
