// device: 1
// A body uses continue, a switch with fall-through, while, do, break and goto.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 270007;
    int *a = calloc(n, sizeof *a);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        if (i % 11 == 0) continue;
        int v = i, steps = 0;
        switch (i % 5) {
        case 0: v += 3; /* fall through */
        case 1: v *= 2; break;
        case 2: continue;
        default: v /= 2;
        }
        while (v > 1) {
            v = v & 1 ? v - 1 : v / 2;
            if (++steps == 24) break;
        }
        for (int p = 2; p < 5; p++)
            for (int q = 0; q < 3; q++)
                if ((i + q) % (p * 5) == 0) goto found;
        do steps += 100;
        while (steps < 250);
    found:
        a[i] = steps * 8 + v;
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
