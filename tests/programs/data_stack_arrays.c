// device: 2
// Stack arrays written by loops are read by the host, and their memory is reused by later calls.
#include <stdio.h>

#include "hash.h"

static unsigned long long fixed(int k) {
    int a[262147], small[5] = {k, 2, 3, 4, 5};
#pragma omp parallel for
    for (int i = 0; i < 262147; i++) a[i] = i * small[i % 5];
    return hash(a, sizeof a);
}

static long variable(int n) {
    long v[n];
#pragma omp parallel for
    for (int i = 0; i < n; i++) v[i] = 3L * i + n;
    return v[0] + v[n / 2]; /* most of the array is never read */
}

int main(void) {
    for (int k = 1; k < 4; k++) {
        printf("%ld\n", variable(130003 + 1000 * k));
        printf("%016llx\n", fixed(k));
    }
    return 0;
}
