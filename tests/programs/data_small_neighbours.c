// device: 1
// Many small arrays share heap pages, and loops and the host take turns writing neighbouring ones.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    enum { COUNT = 24, LEN = 333 };
    int *v[COUNT];
    for (int k = 0; k < COUNT; k++) v[k] = calloc(LEN, sizeof(int));
    for (int pass = 0; pass < 3; pass++)
        for (int k = pass % 2; k + 1 < COUNT; k += 2) {
            int *mine = v[k], *other = v[k + 1];
#pragma omp parallel for
            for (int i = 0; i < LEN; i++) mine[i] += other[LEN - 1 - i] + i + k;
            other[0] += pass + 1;
            other[LEN - 1] -= k;
        }
    unsigned long long h = 0;
    for (int k = 0; k < COUNT; k++) {
        h = h * 31 + hash(v[k], LEN * sizeof(int));
        free(v[k]);
    }
    printf("%016llx\n", h);
    return 0;
}
