// device: 5
// Loops tested with <=, >, >=, != and with the bound on the left cover exactly their own ranges.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 400009;
    int *a = calloc(n, sizeof *a);
#pragma omp parallel for
    for (int i = 3; i <= n - 5; i++) a[i] += i;
#pragma omp parallel for
    for (int i = n - 2; i > 7; i--) a[i] = a[i] * 3 + 1;
#pragma omp parallel for
    for (int i = n - 1; i >= 0; --i) a[i] ^= i % 251;
#pragma omp parallel for
    for (int i = 11; n / 2 > i; i = i + 1) a[i] -= 17;
#pragma omp parallel for
    for (int i = 1; i != n - 1; ++i) a[i] += 5;
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("%d %d %d %d %d\n", a[0], a[3], a[8], a[n - 5], a[n - 1]);
    free(a);
    return 0;
}
