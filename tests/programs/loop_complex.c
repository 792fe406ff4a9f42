// device: 2
// Complex doubles are multiplied, conjugated and summed by parts, with exactly representable
// values.
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 150001;
    double complex *z = malloc(n * sizeof *z);
    double *norm = malloc(n * sizeof *norm);
    double complex turn = 0.5 + 2 * I;
    double re = 1, im = 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double complex w = (i % 101 + 1) + (i % 37 + 0.25) * I;
        z[i] = w * turn + conj(w) * 3;
        norm[i] = creal(z[i]) * creal(z[i]) + cimag(z[i]) * cimag(z[i]);
    }
#pragma omp parallel for reduction(+ : re, im)
    for (int i = 0; i < n; i++) {
        double complex term = z[i] * turn * (i % 8);
        re += creal(term);
        im += cimag(term);
    }
    printf("z %016llx\n", hash(z, n * sizeof *z));
    printf("norm %016llx\n", hash(norm, n * sizeof *norm));
    printf("%.3f %.3f\n", re, im);
    free(z), free(norm);
    return 0;
}
