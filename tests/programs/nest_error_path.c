// device: 1
// Checks in the inner loop and in its helper would print and exit on bad data, and the data is
// good.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static double sound_speed(double pressure, double density) {
    if (pressure < 0) {
        fprintf(stderr, "negative pressure %g\n", pressure);
        exit(3);
    }
    return sqrt(1.4 * pressure / density);
}

int main(void) {
    int blocks = 64, cells = 8009;
    double *density = malloc(blocks * cells * sizeof *density),
           *speed = malloc(blocks * cells * sizeof *speed);
    for (int i = 0; i < blocks * cells; i++) density[i] = 0.5 + i % 997 / 100.0;
#pragma omp parallel for
    for (int b = 0; b < blocks; b++)
        for (int c = 0; c < cells; c++) {
            double rho = density[b * cells + c];
            if (!(rho > 0)) {
                fprintf(stderr, "block %d, cell %d: bad density %g\n", b, c, rho);
                exit(EXIT_FAILURE);
            }
            speed[b * cells + c] = sound_speed(rho * rho - 0.2 + b, rho);
        }
    printf("speed %016llx\n", hash(speed, blocks * cells * sizeof *speed));
    free(density), free(speed);
    return 0;
}
