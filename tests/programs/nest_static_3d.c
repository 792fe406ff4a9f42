// device: 2
// Loops over 22 planes of static 3-D arrays have two large independent inner loops.
#include <stdio.h>

#include "hash.h"

enum { NZ = 24, NY = 131, NX = 197 };

static double u[NZ][NY][NX], r[NZ][NY][NX];

int main(void) {
    for (int k = 0; k < NZ; k++)
        for (int j = 0; j < NY; j++)
            for (int i = 0; i < NX; i++) u[k][j][i] = (k * 31 + j * j + i * 7) % 101;
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for
        for (int k = 1; k < NZ - 1; k++)
            for (int j = 1; j < NY - 1; j++)
                for (int i = 1; i < NX - 1; i++)
                    r[k][j][i] = u[k - 1][j][i] + u[k + 1][j][i] + u[k][j - 1][i] + u[k][j + 1][i] +
                                 u[k][j][i - 1] + u[k][j][i + 1] - 6 * u[k][j][i];
#pragma omp parallel for
        for (int k = 1; k < NZ - 1; k++)
            for (int j = 1; j < NY - 1; j++)
                for (int i = 1; i < NX - 1; i++) u[k][j][i] += 0.1 * r[k][j][i];
    }
    printf("u %016llx\n", hash(u, sizeof u));
    printf("r %016llx\n", hash(r, sizeof r));
    return 0;
}
