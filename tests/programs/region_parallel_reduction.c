// device: 2
// The reduction clause is on the parallel directive, while inner loops and a single block do the
// accumulating.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 500009, top = -5;
    int *a = malloc(n * sizeof *a);
    long sum = 1000;
    double halves = 0.25;
    for (int i = 0; i < n; i++) a[i] = (int)(i * 2654435761u >> 18);
#pragma omp parallel reduction(+ : sum, halves) reduction(max : top)
    {
        for (int pass = 1; pass <= 3; pass++) {
#pragma omp for
            for (int i = 0; i < n; i++) sum += (long)a[i] * (i % 1013 + pass);
        }
#pragma omp single
        sum += 7;
#pragma omp for nowait
        for (int i = 0; i < n; i++) {
            halves += 0.5 * a[i] * (i % 11);
            if (a[i] + i % 100 > top) top = a[i] + i % 100;
        }
    }
    printf("%ld %.2f %d\n", sum, halves, top);
    free(a);
    return 0;
}
