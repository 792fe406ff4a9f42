// device: 2
// Scratch arrays, one declared in the body and one named private, have a run-time length that grows
// between calls.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void fold(unsigned *a, int n, int len) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        unsigned tmp[len], mix = sizeof tmp;
        for (int k = 0; k < len; k++) tmp[k] = a[i] * (k + 3) + i;
        for (int k = 0; k < len; k++) mix = mix * 33 + tmp[(k * 7 + i) % len];
        a[i] = mix;
    }
    unsigned scan[len];
#pragma omp parallel for private(scan)
    for (int i = 0; i < n; i++) {
        scan[0] = a[i];
        for (int k = 1; k < len; k++) scan[k] = scan[k - 1] * 5 + k;
        a[i] ^= scan[a[i] % len] + scan[len - 1];
    }
}

int main(int argc, char **argv) {
    (void)argv;
    int n = 5003;
    unsigned *a = calloc(n, sizeof *a);
    for (int len = argc + 2; len < 2000; len *= 20) {
        fold(a, n, len);
        printf("%d %016llx\n", len, hash(a, n * sizeof *a));
    }
    free(a);
    return 0;
}
