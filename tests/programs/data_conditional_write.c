// device: 1
// Elements that a conditional write skips keep the values the host last gave them.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void stamp(int *out, const int *mask, int n, int wanted) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        if (mask[i] == wanted) out[i] = -i;
}

int main(void) {
    int n = 600011;
    int *mask = malloc(n * sizeof *mask), *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) {
        mask[i] = (int)(i * 2654435761u >> 29);
        out[i] = i + 7;
    }
    stamp(out, mask, n, 1);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    for (int i = 0; i < n; i++) out[i] = 3 * i;
    stamp(out, mask, n, 5);
    stamp(out, mask, n, 99);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(mask), free(out);
    return 0;
}
