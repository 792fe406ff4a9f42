// device: 1
// Padded, packed and bit-field structs and a union have the same layout in loops as in serial code.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct cell {
    char tag;
    double mass;
    unsigned kind : 3, alive : 1;
    signed charge : 5;
    union {
        float f;
        uint32_t bits;
    } u;
    short id[3];
};
struct __attribute__((packed)) record {
    char tag;
    int value;
};

int main(void) {
    int n = 100003;
    struct cell *c = calloc(n, sizeof *c);
    struct record *r = malloc(n * sizeof *r);
    for (int i = 0; i < n; i++) {
        c[i].tag = i % 100;
        c[i].alive = i & 1;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        c[i].mass = i * 0.5 + sizeof(struct cell);
        c[i].kind = i;
        c[i].charge = i % 31 - 15;
        c[i].u.f = i / 8.0f;
        c[i].id[2] = (short)(c[i].u.bits >> 20);
        r[i].tag = c[i].tag;
        r[i].value = (c[i].kind - 4) / 2 + c[i].charge * i;
    }
    unsigned long h = 0;
    for (int i = 0; i < n; i++) {
        h = h * 31 + c[i].tag + (long)(2 * c[i].mass) + c[i].kind * 3 + c[i].alive;
        h = h * 31 + c[i].charge + c[i].u.bits + c[i].id[1] + c[i].id[2];
    }
    printf("%lx\n", h);
    printf("r %016llx\n", hash(r, n * sizeof *r));
    free(c), free(r);
    return 0;
}
