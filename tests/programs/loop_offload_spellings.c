// device: 5
// Loops are spelled with `omp loop`, with stacked target lines, and with incomplete map clauses.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 100003;
    long *a = calloc(n, sizeof *a), sum = 0;
#pragma omp parallel loop
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp parallel
    {
#pragma omp loop
        for (int i = 0; i < n; i++) a[i] *= 3;
    }
#pragma omp target map(tofrom : a[0 : 10])
#pragma omp teams distribute parallel for simd
    for (int i = 0; i < n; i++) a[i] += i % 7;
#pragma omp target teams loop
    for (int i = 0; i < n; i++) a[i] ^= 5;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += a[i];
    printf("%ld %016llx\n", sum, hash(a, n * sizeof *a));
    free(a);
    return 0;
}
