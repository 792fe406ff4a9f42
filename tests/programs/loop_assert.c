// device: 1
// Assertions that hold, in the body and in a helper, have no effect.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static int lookup(const int *table, int size, int at) {
    assert(at >= 0 && at < size);
    return table[at];
}

int main(void) {
    int n = 400009, size = 1021;
    int *table = malloc(size * sizeof *table);
    int *out = malloc(n * sizeof *out);
    for (int k = 0; k < size; k++) table[k] = k * k + 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int v = lookup(table, size, i * 7 % size);
        assert(v > 0 && "entries are positive");
        out[i] = i / v + v;
    }
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(table), free(out);
    return 0;
}
