// device: 1
// An array is freed unread after a loop wrote it, and the next allocation of that size starts
// afresh.
#include <stdio.h>
#include <stdlib.h>

static long churn(int *a, int n, int round) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        sum += (long)a[i] * (i % 100);
        a[i] = round + i;
    }
    return sum;
}

int main(void) {
    for (int round = 0; round < 8; round++) {
        int n = round < 5 ? 400009 : 20011;
        int *a = round % 2 ? calloc(n, sizeof *a) : malloc(n * sizeof *a);
        if (round % 2 == 0)
            for (int i = 0; i < n; i++) a[i] = i % (round + 5);
        a[n / 2] += 1000 + round;
        printf("%ld\n", churn(a, n, round));
        free(a);
    }
    return 0;
}
