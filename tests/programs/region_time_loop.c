// device: 3
// A whole time loop runs in one region, with master, single, barrier and redundant serial code
// between its loops.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 200003, steps = 0;
    double *u = malloc(n * sizeof *u), *flux = calloc(n, sizeof *flux), peak = 0, elapsed = 0;
    for (int i = 0; i < n; i++) u[i] = 1 + i % 613 / 64.0;
#pragma omp parallel
    for (int step = 0; step < 8; step++) {
#pragma omp single
        peak = 0;
#pragma omp for reduction(max : peak)
        for (int i = 0; i < n; i++)
            if (u[i] > peak) peak = u[i];
        double dt = 0.5 / (peak + u[n / 3]);
        for (int k = 0; k < step % 3; k++) dt *= 0.75;
#pragma omp for
        for (int i = 0; i < n; i++) flux[i] = 0.5 * u[i] * u[i];
#pragma omp for nowait
        for (int i = 1; i < n; i++) u[i] -= dt * (flux[i] - flux[i - 1]);
#pragma omp barrier
#pragma omp master
        {
            u[0] = u[n - 1];
            elapsed += dt;
            printf("%d %a %a\n", ++steps, elapsed, u[n / 2]);
        }
#pragma omp barrier
    }
    printf("u %016llx\n", hash(u, n * sizeof *u));
    free(u), free(flux);
    return 0;
}
