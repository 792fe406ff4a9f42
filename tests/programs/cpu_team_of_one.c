// device: 0
// A team of one thread uses a buffer that no second thread may share.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
enum { N = 100000 };
static double a[N + 50], b[N];
static void smooth(void) {
    double *w = malloc(50 * sizeof *w);
#pragma omp for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 50; k++) w[k] = a[i + k];
        double s = 0;
        for (int k = 0; k < 50; k++) s += w[49 - k] * k;
        b[i] = s;
    }
    free(w);
}
int main(void) {
    for (int i = 0; i < N + 50; i++) a[i] = i % 101;
    omp_set_num_threads(1); /* as OMP_NUM_THREADS=1, usual under MPI */
#pragma omp parallel
    smooth();
    double sum = 0;
    for (int i = 0; i < N; i++) sum += b[i] * (i % 5);
    printf("%.0f\n", sum);
}
