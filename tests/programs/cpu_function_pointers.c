// device: 0
// Each element is transformed by a function chosen from a table that the host changes.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static int twice(int v) { return 2 * v; }
static int flip(int v) { return 1000 - v; }
static int digits(int v) { return v % 10 + v / 10; }
static int (*rules[3])(int) = {twice, flip, digits};

int main(void) {
    int n = 400009;
    int *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = i % 977;
    for (int pass = 0; pass < 2; pass++) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = rules[i % 3](a[i]);
        printf("a %016llx\n", hash(a, n * sizeof *a));
        rules[0] = digits;
        rules[2] = flip;
    }
    free(a);
    return 0;
}
