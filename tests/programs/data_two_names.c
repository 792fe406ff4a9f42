// device: 1
// The same array is passed under two names, so a store through one is seen by a load through the
// other.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void update(int *out, const int *x, const int *y, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        out[i] = x[i] + 1;
        out[i] += 2 * y[i];
    }
}

int main(void) {
    int n = 400006;
    int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
    for (int i = 0; i < n; i++) {
        a[i] = i % 997;
        b[i] = i % 13;
    }
    update(a, b, b, n);
    update(a, b, a, n);
    update(b, b, b, n);
    update(a + n / 2, a, b + 5, n / 2);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    free(a), free(b);
    return 0;
}
