// device: 0
// Complex division of huge operands does not overflow, and a long double complex product keeps its
// low bits.
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 100003;
    double complex *q = malloc(n * sizeof *q);
    double *low = malloc(n * sizeof *low);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double scale = i % 3 ? 1 : 0x1p600;
        double complex top = (i % 101 + 1) * scale + (i % 37 + 1) * scale * I;
        double complex bottom = 4 * scale + (i % 2 ? 4 : -4) * scale * I;
        q[i] = top / bottom + (100 + 100 * I);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        long double complex z = (0x1p30L + i) + (i % 5 + 1) * I;
        long double re = creall(z * z);
        low[i] = (double)(re - (double)re);
    }
    printf("q %016llx\n", hash(q, n * sizeof *q));
    printf("low %016llx\n", hash(low, n * sizeof *low));
    free(q), free(low);
    return 0;
}
