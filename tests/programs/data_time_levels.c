// device: 3
// Loops touch one time level of an allocation, then that level and the next, then all of the levels
// so far.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 100003, levels = 7;
    unsigned *u = calloc(levels * n, sizeof *u);
    unsigned *history = calloc(n, sizeof *history);
    for (int t = 0; t + 1 < levels; t++) {
        unsigned *now = u + t * n;
#pragma omp parallel for
        for (int i = 0; i < n; i++) now[i] += i * (t + 3);
#pragma omp parallel for
        for (int i = 1; i < n - 1; i++) now[n + i] = now[i - 1] + 3 * now[i] + 5 * now[i + 1];
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            for (int s = 0; s <= t + 1; s++) history[i] = history[i] * 7 + u[s * n + i];
    }
    printf("u %016llx\n", hash(u, levels * n * sizeof *u));
    printf("history %016llx\n", hash(history, n * sizeof *history));
    free(u), free(history);
    return 0;
}
