// device: 1
// Arrays and their sizes are reached through nested structs, whose pointers the host exchanges.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct field {
    int n;
    double *v;
};
struct model {
    double dt;
    struct field pos, *vel;
};

static void advance(struct model *m) {
#pragma omp parallel for
    for (int i = 0; i < m->pos.n; i++) m->pos.v[i] += m->dt * m->vel->v[i];
}

int main(void) {
    int n = 250007;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = i % 19 - 9;
    }
    struct field vel = {n, b};
    struct model m = {0.5, {n, a}, &vel};
    advance(&m);
    m.pos.v = b;
    m.pos.n = n - 1000;
    m.dt = 0.25;
    vel.v = a;
    advance(&m);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    free(a), free(b);
    return 0;
}
