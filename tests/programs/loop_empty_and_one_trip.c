// device: 1
// One loop is called with empty, inverted, one-trip and long ranges, and once with a null array.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static long bump(int *a, int lo, int hi) {
    long sum = 42;
#pragma omp parallel for reduction(+ : sum)
    for (int i = lo; i < hi; i++) {
        a[i] += i % 13 + 1;
        sum += a[i];
    }
    return sum;
}

int main(void) {
    int n = 300017;
    int *a = calloc(n, sizeof *a);
    int range[][2] = {{0, 0}, {9, 3}, {5, 6}, {0, n}, {n, n}, {n - 1, n}, {0, -4}, {1023, 1025}};
    for (int r = 0; r < 8; r++) printf("%ld\n", bump(a, range[r][0], range[r][1]));
    printf("%ld\n", bump(NULL, 0, 0));
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
