// device: 1
// Products are rounded before they are added, and division, square root and subnormals are exact to
// the last bit.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007;
    float *f = malloc(n * sizeof *f), *tiny = malloc(n * sizeof *tiny);
    double *d = malloc(n * sizeof *d);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float x = 1 + i / 1021.0f;
        double y = 1 + i / 1021.0;
        f[i] = (x * x - 1.1f * x) / sqrtf(x + 3) + x * 0.1;
        d[i] = (y * y - 1.1 * y) / sqrt(y + 3) + ((y + 1e15) - 1e15);
        tiny[i] = x * 1e-30f * 1e-12f;
    }
    printf("f %016llx\n", hash(f, n * sizeof *f));
    printf("d %016llx\n", hash(d, n * sizeof *d));
    printf("tiny %016llx\n", hash(tiny, n * sizeof *tiny));
    free(f), free(tiny), free(d);
    return 0;
}
