// device: 0
// Long double arithmetic keeps the low bits that double would lose.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 200003;
    long double *wide = malloc(n * sizeof *wide);
    double *lost = malloc(n * sizeof *lost);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        wide[i] = 0x1p62L + i;
        long double third = (long double)i / 3;
        lost[i] = (double)(third - (double)third) + (double)(wide[i] - 0x1p62L);
    }
    printf("%.0Lf %.0Lf\n", wide[1], wide[n - 1]);
    printf("lost %016llx\n", hash(lost, n * sizeof *lost));
    free(wide), free(lost);
    return 0;
}
