// device: 1
// Six thousand arrays of 64 to 100 KB are live at once, each written by a loop, and a third are
// replaced.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { COUNT = 6000, WINDOW = 300 };

static unsigned *v[COUNT];

static int length(int k) { return 16384 + k * 37 % 9000; }

static unsigned *window(int k) { return v[k] + k * 101 % (length(k) - WINDOW); }

static void make(int k, unsigned seed) {
    v[k] = malloc(length(k) * sizeof *v[k]);
    if (!v[k]) exit(1);
    unsigned *w = window(k);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < WINDOW; i++) w[i] = seed * 2654435761u + i * i;
}

int main(void) {
    unsigned long long h = 0;
    for (int k = 0; k < COUNT; k++) make(k, k);
    for (int k = 0; k < COUNT; k += 2) window(k)[k % WINDOW] += k;
    for (int k = 1; k < COUNT; k += 3) free(v[k]);
    for (int k = 1; k < COUNT; k += 3) make(k, k + COUNT);
    for (int k = 0; k < COUNT; k++) h = h * 31 + hash(window(k), WINDOW * sizeof(unsigned));
    for (int k = 0; k < COUNT; k++) free(v[k]);
    printf("%016llx\n", h);
    return 0;
}
