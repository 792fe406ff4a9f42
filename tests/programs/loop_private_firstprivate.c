// device: 1
// Variables declared at the top in the old style are private or firstprivate, and the originals
// keep their values.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct affine {
    double scale, shift;
};

int main(void) {
    int i, j, n = 250007, offset = 19;
    double t, w[3] = {0.25, 0.5, 0.125};
    struct affine f = {1.5, -4};
    double *a = malloc(n * sizeof *a);
    for (int pass = 0; pass < 2; pass++) {
#pragma omp parallel for private(j, t) firstprivate(offset, w, f)
        for (i = 0; i < n; i++) {
            t = f.shift;
            for (j = 0; j < 3; j++) t += w[j] * (i + j + offset);
            a[i] = t * f.scale;
        }
        printf("a %016llx\n", hash(a, n * sizeof *a));
        offset += 100;
        w[1] = 2;
        f.shift = 9;
    }
    printf("%d %g %g\n", offset, w[1], f.shift);
    free(a);
    return 0;
}
