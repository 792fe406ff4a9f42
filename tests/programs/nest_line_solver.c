// device: 2
// Line solves in each of 20 planes carry a dependence along one inner dimension only, first the
// innermost and then the middle one.
#include <stdio.h>

#include "hash.h"

enum { NZ = 20, NY = 149, NX = 173 };

static double f[NZ][NY][NX], c[NZ][NY][NX];

int main(void) {
    for (int k = 0; k < NZ; k++)
        for (int j = 0; j < NY; j++)
            for (int i = 0; i < NX; i++) f[k][j][i] = (k * 13 + j * 5 + i * i) % 89;
#pragma omp parallel for
    for (int k = 0; k < NZ; k++)
        for (int j = 0; j < NY; j++) {
            c[k][j][0] = 0.25;
            for (int i = 1; i < NX; i++) {
                c[k][j][i] = 1 / (3 + j % 3 - c[k][j][i - 1]);
                f[k][j][i] = (f[k][j][i] + f[k][j][i - 1]) * c[k][j][i];
            }
            for (int i = NX - 2; i >= 0; i--) f[k][j][i] += c[k][j][i] * f[k][j][i + 1];
        }
    printf("f %016llx\n", hash(f, sizeof f));
#pragma omp parallel for
    for (int k = 0; k < NZ; k++) {
        for (int j = 1; j < NY; j++)
            for (int i = 0; i < NX; i++) f[k][j][i] += c[k][j][i] * f[k][j - 1][i];
        for (int j = NY - 2; j >= 0; j--)
            for (int i = 0; i < NX; i++) f[k][j][i] -= c[k][j][i] * f[k][j + 1][i];
    }
    printf("f %016llx\n", hash(f, sizeof f));
    return 0;
}
