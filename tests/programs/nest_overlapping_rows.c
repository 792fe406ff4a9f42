// device: 1
// An inner loop is independent for disjoint arrays, but not when its two pointers overlap within
// each row.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { ROWS = 32, COLS = 20011, PITCH = COLS + 300 };

static void blend(unsigned *to, const unsigned *from) {
#pragma omp parallel for
    for (int r = 0; r < ROWS; r++)
        for (int j = 0; j < COLS; j++) to[r * PITCH + j] = from[r * PITCH + j] * 3 + r + j;
}

int main(void) {
    size_t bytes = ROWS * PITCH * sizeof(unsigned);
    unsigned *a = malloc(bytes), *b = calloc(1, bytes);
    for (int i = 0; i < ROWS * PITCH; i++) a[i] = i * 2654435761u;
    blend(b, a);
    printf("b %016llx\n", hash(b, bytes));
    blend(b + 1, b);
    printf("b %016llx\n", hash(b, bytes));
    blend(a, a + 2);
    printf("a %016llx\n", hash(a, bytes));
    blend(a + 300, a);
    printf("a %016llx\n", hash(a, bytes));
    blend(b, a);
    printf("b %016llx\n", hash(b, bytes));
    free(a), free(b);
    return 0;
}
