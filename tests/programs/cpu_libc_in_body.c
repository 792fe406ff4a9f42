// device: 0
// A body calls malloc, rand_r and snprintf, and one iteration prints.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int rows = 1009, cols = 307;
    int *a = malloc(rows * cols * sizeof *a);
#pragma omp parallel for
    for (int r = 0; r < rows; r++) {
        unsigned seed = r + 1;
        char label[16];
        int *draws = malloc(cols * sizeof *draws), len = snprintf(label, sizeof label, "r%d", r);
        for (int c = 0; c < cols; c++) draws[c] = rand_r(&seed) % 1000;
        for (int c = 0; c < cols; c++) a[r * cols + c] = draws[cols - 1 - c] + len;
        if (r == 500) printf("%s starts with %d\n", label, draws[0]);
        free(draws);
    }
    printf("a %016llx\n", hash(a, rows * cols * sizeof *a));
    free(a);
    return 0;
}
