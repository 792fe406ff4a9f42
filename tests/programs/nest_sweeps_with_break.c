// device: 1
// Sweeps over a row stop early, with parallel loops inside each sweep.
#include <stdio.h>
static double a[11 * 70], b[11 * 70];
int main(int argc, char **argv) {
    (void)argv;
    int n = 69 + argc;
    for (int i = 0; i < 11 * 70; i++) a[i] = i * 37 % 101 - 50;
#pragma omp parallel for
    for (int i = 0; i < 11; i++) {
        double t[70], u[70];
        for (int j = 0; j < n; j++) t[j] = a[i * n + j];
        for (int sweep = 0; sweep < 5; sweep++) {
            for (int j = 1; j < n - 1; j++) u[j] = t[j - 1] + t[j + 1];
            u[0] = t[0];
            u[n - 1] = t[n - 1];
            for (int j = 0; j < n; j++) t[j] = u[j];
            if (t[5] > 20) break;
        }
        for (int j = 0; j < n; j++) b[i * n + j] = t[n - 1 - j];
    }
    for (int i = 0; i < 11; i++) printf("%g %g %g\n", b[i * 70], b[i * 70 + 30], b[i * 70 + 69]);
}
