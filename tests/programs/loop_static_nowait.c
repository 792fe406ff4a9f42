// device: 3
// Two static loops of equal length may depend on each other element by element across a nowait.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 400031;
    int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *c = malloc(n * sizeof *c);
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < n; i++) a[i] = i % 4001;
#pragma omp for schedule(static) nowait
        for (int i = 0; i < n; i++) b[i] = a[i] * a[i];
#pragma omp for schedule(static)
        for (int i = 0; i < n; i++) c[i] = b[i] - a[i] + i;
#pragma omp master
        printf("%d %d\n", c[1], c[n - 1]);
    }
    printf("c %016llx\n", hash(c, n * sizeof *c));
    free(a), free(b), free(c);
    return 0;
}
