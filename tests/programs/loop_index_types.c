// device: 4
// Induction variables of type size_t, unsigned, long and short keep their own arithmetic.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    size_t n = 600011;
    unsigned long *a = malloc(n * sizeof *a);
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) a[i] = (i - 5) / 3;
#pragma omp parallel for
    for (unsigned i = (unsigned)n; i > 0; i--) a[i - 1] += i * 2654435761u;
    long half = (long)n / 2;
#pragma omp parallel for
    for (long i = -half; i <= half; i++) a[i + half] ^= (unsigned long)(i * 100003 / 7);
#pragma omp parallel for
    for (short s = -16000; s < 16000; s++) a[s + 16000] += (unsigned long)(s % 11);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
