// device: 1
// Double math functions given float arguments compute in double, and the float ones in float.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static double wide(float x) { return sin(x) + exp(x / 8) + log(x + 1) + pow(x, 1.5) + atan2(x, 2); }

static float narrow(float x) { return cosf(x) + expf(-x) + 2; }

int main(void) {
    int n = 200003, bad_wide = 0, bad_narrow = 0;
    float *x = malloc(n * sizeof *x), *f = malloc(n * sizeof *f);
    double *d = malloc(n * sizeof *d), *root = malloc(n * sizeof *root);
    for (int i = 0; i < n; i++) x[i] = 0.25f + i / 20000.0f;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        d[i] = wide(x[i]);
        f[i] = narrow(x[i]);
        root[i] = sqrt(x[i]) + floor(x[i]);
    }
    for (int i = 0; i < n; i++) {
        bad_wide += !(fabs(d[i] - wide(x[i])) <= 1e-12 * d[i]);
        bad_narrow += !(fabsf(f[i] - narrow(x[i])) <= 1e-5f);
    }
    printf("outside tolerance: %d %d\n", bad_wide, bad_narrow);
    printf("root %016llx\n", hash(root, n * sizeof *root));
    free(x), free(f), free(d), free(root);
    return 0;
}
