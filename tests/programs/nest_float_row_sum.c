// device: 2
// Float sums along 40 long rows, in a scalar and in memory, come out right only when added in
// source order.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    enum { ROWS = 40 };
    int cols = 30011;
    float *m = malloc(ROWS * cols * sizeof *m), forward[ROWS], backward[ROWS] = {0};
    for (int i = 0; i < ROWS * cols; i++) {
        unsigned bits = i * 2654435761u;
        m[i] = ((int)(bits >> 12) - 524288) / 977.0f * (i % 53 ? 1 : 65536);
    }
#pragma omp parallel for
    for (int r = 0; r < ROWS; r++) {
        float sum = 0;
        for (int j = 0; j < cols; j++) sum += m[r * cols + j];
        forward[r] = sum;
    }
#pragma omp parallel for
    for (int r = 0; r < ROWS; r++)
        for (int j = cols - 1; j >= 0; j--) backward[r] += m[r * cols + j];
    int differ = 0;
    for (int r = 0; r < ROWS; r++) differ += forward[r] != backward[r];
    printf("rows where order matters: %d\n", differ);
    printf("forward %016llx\n", hash(forward, sizeof forward));
    printf("backward %016llx\n", hash(backward, sizeof backward));
    free(m);
    return 0;
}
