// device: 1
// Between loops the host reads one element and writes others, in the first, the last and a middle
// page.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 500009;
    unsigned *a = calloc(n, sizeof *a);
    unsigned *gain = malloc(n * sizeof *gain);
    for (int i = 0; i < n; i++) gain[i] = 3;
    for (int step = 0; step < 12; step++) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = a[i] * gain[i] + i;
        unsigned probe = a[step * 40009];
        a[step * 40009 + 1] = probe + 1;
        gain[step * 30011] = 7;
        if (step % 3 == 0) a[0] = step;
        if (step % 4 == 1) a[n - 1] ^= probe;
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(gain);
    return 0;
}
