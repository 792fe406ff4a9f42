// device: 1
// Pointers that a loop stores in an array are valid addresses for the host afterwards.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 300007;
    int *a = malloc(n * sizeof *a);
    int **larger = malloc(n * sizeof *larger);
    for (int i = 0; i < n; i++) a[i] = (int)(i * 2654435761u >> 16);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        larger[i] = i % 10 == 0 ? NULL : a[i] > a[n - 1 - i] ? &a[i] : &a[n - 1 - i];
    unsigned long h = 0;
    for (int i = 0; i < n; i++) h = h * 31 + (larger[i] ? *larger[i] + (larger[i] - a) : 1);
    printf("%lx\n", h);
    free(larger);
    free(a);
    return 0;
}
