/* One stencil over a flat array and over rows that are allocated one by one.
 *
 *   rows [SIDE]
 *
 * Prints the best time of three jobs for each, and their ratio. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { JOBS = 3, STEPS = 400 };

static void step_flat(int n, const double *now, double *next) {
#pragma omp parallel for
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) {
            long at = (long)y * n + x;
            next[at] = 0.25 * (now[at - n] + now[at + n] + now[at - 1] + now[at + 1]);
        }
}

static void step_rows(int n, double **now, double **next) {
#pragma omp parallel for
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            next[y][x] = 0.25 * (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1]);
}

static double best_job(int n, int flat) {
    double **grids[2], best = 1e9;
    for (int k = 0; k < 2; k++) {
        double *block = flat ? calloc((size_t)n * n, sizeof *block) : NULL;
        grids[k] = malloc(n * sizeof *grids[k]);
        for (int y = 0; y < n; y++)
            grids[k][y] = flat ? block + (size_t)y * n : calloc(n, sizeof *block);
    }
    for (int job = 0; job < JOBS; job++) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) grids[0][y][x] = (x * y + job) % 97;
        double start = omp_get_wtime(), sum = 0;
        for (int s = 0; s < STEPS; s++) {
            if (flat)
                step_flat(n, grids[s % 2][0], grids[1 - s % 2][0]);
            else
                step_rows(n, grids[s % 2], grids[1 - s % 2]);
        }
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) sum += grids[0][y][x];
        double time = omp_get_wtime() - start;
        printf("%s job %d: %.1f ms, sum %.6f\n", flat ? "flat" : "rows", job, 1e3 * time, sum);
        if (time < best) best = time;
    }
    return best;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 4096;
    double flat = best_job(n, 1), rows = best_job(n, 0);
    printf("rows over flat: %.2f\n", rows / flat);
    return 0;
}
