/* Heat spreads over a square plate from a hot strip in its middle.
 *
 *   heat [SIDE [STEPS]]
 *
 * This is plain OpenMP C, which any compiler builds. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void step(long n, const double *now, double *next) {
#pragma omp parallel for
    for (long y = 1; y < n - 1; y++)
        for (long x = 1; x < n - 1; x++) {
            const double *p = &now[y * n + x];
            next[y * n + x] = p[0] + 0.2 * (p[-n] + p[n] + p[-1] + p[1] - 4 * p[0]);
        }
}

static double hottest(long cells, const double *plate) {
    double most = 0;
#pragma omp parallel for reduction(max : most)
    for (long i = 0; i < cells; i++)
        if (plate[i] > most) most = plate[i];
    return most;
}

int main(int argc, char **argv) {
    long n = argc > 1 ? strtol(argv[1], NULL, 10) : 4096;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 500;
    if (n < 16 || n > 100000 || steps < 0) {
        fprintf(stderr, "usage: heat [SIDE [STEPS]], with a side from 16 to 100000\n");
        return 2;
    }
    double *now = calloc(n * n, sizeof *now), *next = calloc(n * n, sizeof *next);
    if (!now || !next) {
        perror("heat");
        return 1;
    }
    for (long y = n / 4; y < 3 * n / 4; y++)
        for (long x = n / 2 - 4; x < n / 2 + 4; x++) now[y * n + x] = 100;

    double start = omp_get_wtime();
    for (long s = 0; s < steps; s++) {
        step(n, now, next);
        double *old = now;
        now = next;
        next = old;
    }
    double most = hottest(n * n, now), beside = now[n / 2 * n + n / 2 + 7];
    printf("%ld steps on %ld x %ld: hottest %.12f, beside the strip %.12f, in %.3f s\n", steps, n,
           n, most, beside, omp_get_wtime() - start);
    free(now);
    free(next);
    return 0;
}
