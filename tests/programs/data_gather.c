// device: 2
// A gather follows an index array that the host and another loop change between calls.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void gather(double *out, const double *table, const int *index, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i] = table[index[i]];
}

int main(void) {
    int n = 300007, m = 700001;
    double *table = malloc(m * sizeof *table);
    double *out = malloc(n * sizeof *out);
    int *index = malloc(n * sizeof *index);
    for (int i = 0; i < m; i++) table[i] = i * 0.25;
    for (int i = 0; i < n; i++) index[i] = i % 1000;
    gather(out, table, index, n);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    index[n / 3] = m - 1;
    gather(out, table, index, n);
    printf("out %016llx\n", hash(out, n * sizeof *out));
#pragma omp parallel for
    for (int i = 0; i < n; i++) index[i] = (int)(i * 7919L % m);
    gather(out, table, index, n);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(table), free(out), free(index);
    return 0;
}
