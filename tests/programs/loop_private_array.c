// device: 2
// Each iteration sorts a window in a scratch array, once named private and once declared in the
// body.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007, window[5];
    int *in = malloc(n * sizeof *in);
    int *median = calloc(n, sizeof *median), *mode = calloc(n, sizeof *mode);
    for (int i = 0; i < n; i++) in[i] = (int)(i * 2654435761u >> 22);
#pragma omp parallel for private(window)
    for (int i = 2; i < n - 2; i++) {
        for (int k = 0; k < 5; k++) {
            int v = in[i + k - 2], p = k;
            for (; p > 0 && window[p - 1] > v; p--) window[p] = window[p - 1];
            window[p] = v;
        }
        median[i] = window[2];
    }
#pragma omp parallel for
    for (int i = 0; i < n - 8; i++) {
        int count[4] = {0};
        for (int k = 0; k < 8; k++) count[median[i + k] & 3]++;
        for (int k = 0; k < 4; k++) mode[i] = mode[i] * 9 + count[k];
    }
    printf("median %016llx\n", hash(median, n * sizeof *median));
    printf("mode %016llx\n", hash(mode, n * sizeof *mode));
    free(in), free(median), free(mode);
    return 0;
}
