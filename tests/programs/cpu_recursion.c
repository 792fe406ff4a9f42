// device: 0
// A body calls a doubly recursive function and a deeply recursive one.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static int paths(int x, int y) { return x == 0 || y == 0 ? 1 : paths(x - 1, y) + paths(x, y - 1); }

static unsigned chain(const unsigned *a, int depth) {
    if (depth == 0) return a[0];
    unsigned below = chain(a + 1, depth - 1);
    return (below >> 3 ^ below * 5) + a[0];
}

int main(void) {
    int n = 270007;
    unsigned *in = malloc(n * sizeof *in), *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) in[i] = i * 2654435761u;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        out[i] = paths(i % 4, i % 5) + chain(in + i, i % 10000 == 9 ? 3000 : 0);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(in), free(out);
    return 0;
}
