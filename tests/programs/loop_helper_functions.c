// device: 1
// A body calls static and inline helpers with out-parameters, array parameters and structs passed
// by value.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

typedef struct {
    double x, y;
} vec;

static inline vec add(vec a, vec b) {
    a.x += b.x;
    a.y += b.y;
    return a;
}

static void divide(int a, int b, int *quot, int *rem) {
    *quot = a / b;
    *rem = a % b;
}

static double mean3(const double v[], int at) { return (v[at - 1] + v[at] + v[at + 1]) / 3; }

static void store(vec *out, vec v) { *out = add(v, (vec){.y = 0.5}); }

int main(void) {
    int n = 200003;
    double *in = malloc(n * sizeof *in);
    vec *out = calloc(n, sizeof *out);
    for (int i = 0; i < n; i++) in[i] = i % 1237;
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++) {
        int q, r;
        divide(i - 1000, 37, &q, &r);
        vec v = {q, r}, w = add(v, (vec){mean3(in, i), v.x});
        store(out + i, add(v, w));
    }
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(in), free(out);
    return 0;
}
