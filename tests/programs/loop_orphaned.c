// device: 1
// An orphaned loop runs once in total whether it is called inside a parallel region or outside any.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void axpy(int n, double alpha, const double *x, double *y) {
#pragma omp for
    for (int i = 0; i < n; i++) y[i] += alpha * x[i];
}

int main(void) {
    int n = 350003;
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    for (int i = 0; i < n; i++) {
        x[i] = i % 911;
        y[i] = 1;
    }
#pragma omp parallel
    {
        axpy(n, 0.5, x, y);
        axpy(n, 2, y, x);
    }
    printf("x %016llx\n", hash(x, n * sizeof *x));
    axpy(n, -3, x, y);
    printf("y %016llx\n", hash(y, n * sizeof *y));
    free(x), free(y);
    return 0;
}
