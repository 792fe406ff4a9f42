// device: 2
// A scatter through part of a permutation writes all over the target and leaves the rest as it was.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 500009;
    int *perm = malloc(n * sizeof *perm), *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) {
        perm[i] = (int)((i * 104729L + 5) % n);
        out[i] = -i;
    }
#pragma omp parallel for
    for (int i = 0; i < n / 3 * 2; i++) out[perm[i]] = i;
    printf("out %016llx\n", hash(out, n * sizeof *out));
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[perm[i]] += i % 17;
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(perm), free(out);
    return 0;
}
