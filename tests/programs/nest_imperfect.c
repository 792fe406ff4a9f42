// device: 1
// Statements stand between the levels of a nest whose indices and temporaries are declared outside
// it and read after inner loops.
#include <stdio.h>

#include "hash.h"

enum { NZ = 18, NY = 120, NX = 211 };

static double a[NZ][NY][NX], b[NZ][NY][NX], edge[NZ][NY], corner[NZ];

int main(void) {
    int i, j, k;
    double zeta, eta, t;
    for (k = 0; k < NZ; k++)
        for (j = 0; j < NY; j++)
            for (i = 0; i < NX; i++) a[k][j][i] = (k + 3 * j + i * i) % 67;
#pragma omp parallel for private(i, j, zeta, eta, t)
    for (k = 0; k < NZ; k++) {
        zeta = k / (NZ - 1.0);
        corner[k] += zeta;
        for (j = 0; j < NY; j++) {
            eta = zeta + j * 0.01;
            t = edge[k][j] += eta;
            for (i = 0; i < NX - k; i++) {
                t = a[k][j][i] * eta + zeta;
                b[k][j][i] = t * t - i;
            }
            /* i and t are those the inner loop left behind */
            edge[k][j] += t + i + b[k][j][i / 2];
        }
        corner[k] += edge[k][j - 1] + edge[k][0];
    }
    printf("b %016llx\n", hash(b, sizeof b));
    printf("edge %016llx\n", hash(edge, sizeof edge));
    printf("corner %016llx\n", hash(corner, sizeof corner));
    return 0;
}
