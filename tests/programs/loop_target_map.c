// device: 4
// Loops already written for offload with map clauses mix with a plain parallel loop.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007;
    long sum = 0;
    float *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y), *z = malloc(n * sizeof *z);
    for (int i = 0; i < n; i++) {
        x[i] = i % 513;
        y[i] = i % 7;
    }
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
    for (int i = 0; i < n; i++) y[i] += 2 * x[i];
#pragma omp parallel for
    for (int i = 0; i < n; i++) x[i] = y[n - 1 - i];
#pragma omp target data map(to : x[0 : n]) map(from : z[0 : n])
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < n; i++) z[i] = x[i] + 1;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum)
        for (int i = 0; i < n; i++) sum += (long)z[i] * (i % 9);
    }
    printf("y %016llx\n", hash(y, n * sizeof *y));
    printf("z %016llx\n", hash(z, n * sizeof *z));
    printf("%ld\n", sum);
    free(x), free(y), free(z);
    return 0;
}
