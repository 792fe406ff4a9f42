// device: 2
// Single calls are long enough that the CPU takes them in pieces while a device starts.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 20011;
    unsigned *a = malloc(n * sizeof *a), sum = 0;
#pragma omp parallel
    {
#pragma omp for schedule(static) reduction(+ : sum) nowait
        for (int i = 0; i < n; i++) {
            unsigned x = i;
            for (int k = 0; k < 20000; k++) x = x * x + k;
            sum += a[i] = x;
        }
#pragma omp for schedule(static)
        for (int i = 0; i < n; i++)
            for (int k = 0; k < 5000; k++) a[i] = a[i] * a[i] + k + 1;
    }
    printf("%u %016llx\n", sum, hash(a, n * sizeof *a));
    free(a);
    return 0;
}
