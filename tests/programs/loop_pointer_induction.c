// device: 3
// The induction variable is a pointer, moving up by one and down by two.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct point {
    float x, y, z;
};

int main(void) {
    int n = 300007;
    double *a = malloc(n * sizeof *a);
    struct point *pts = malloc(n * sizeof *pts);
    double *end = a + n;
#pragma omp parallel for
    for (double *p = a; p < end; p++) *p = (double)(p - a) * 0.25;
#pragma omp parallel for
    for (double *p = end - 1; p > a + 2; p -= 2) *p = -*p;
#pragma omp parallel for
    for (struct point *q = pts; q < pts + n; q++) {
        q->x = (float)a[q - pts];
        q->y = q->x + 1;
        q->z = 3;
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("pts %016llx\n", hash(pts, n * sizeof *pts));
    free(a), free(pts);
    return 0;
}
