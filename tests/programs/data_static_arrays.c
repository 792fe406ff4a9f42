// device: 3
// Loops work on file-scope, partly initialised and function-static arrays.
#include <stdio.h>

#include "hash.h"

#define N 523
static double field[N][N];
int seed[300007] = {5, 4, 3, [300006] = 9};

static long accumulate(void) {
    static long rowsum[N];
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) rowsum[i] += (long)field[j][i];
    return rowsum[0] + 3 * rowsum[N - 1];
}

int main(void) {
#pragma omp parallel for
    for (int i = 0; i < 300007; i++) seed[i] += i % 89;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) field[i][j] = seed[i * N + j] * 1.5 + i;
    printf("%ld\n", accumulate());
    field[1][0] = 1e6;
    printf("%ld\n", accumulate());
    printf("seed %016llx\n", hash(seed, sizeof seed));
    printf("field %016llx\n", hash(field, sizeof field));
    return 0;
}
