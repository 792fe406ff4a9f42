// device: 1
// The minimum of a reduction lies in turn in the initial value, in the first, a middle and the last
// iteration.
#include <stdio.h>
#include <stdlib.h>

static void lowest(const double *a, int n, double start) {
    double lo = start;
    long whole = (long)start;
#pragma omp parallel for reduction(min : lo, whole)
    for (int i = 0; i < n; i++) {
        lo = a[i] < lo ? a[i] : lo;
        if ((long)a[i] < whole) whole = (long)a[i];
    }
    printf("%.2f %ld\n", lo, whole);
}

int main(void) {
    int n = 400009, place[] = {0, n / 7, n / 2, n - 1};
    double *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = 100.25 + i * 2654435761u % 9973;
    lowest(a, n, 3.5);
    lowest(a, n, -8.5);
    lowest(a, n, 1e9);
    for (int k = 0; k < 4; k++) {
        double kept = a[place[k]];
        a[place[k]] = 20.75 + k;
        lowest(a, n, 50);
        lowest(a, n, 19.5);
        a[place[k]] = kept;
    }
    free(a);
    return 0;
}
