// device: 3
// Every integer reduction operator starts from the variable's earlier value.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 700001;
    unsigned *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = (i * 2654435761u >> 4 | 0x101) & ~0x20u;
    long sum = 1000, diff = 5;
    unsigned long prod = 3;
    unsigned all = ~1u, any = 1u << 31, parity = 77, top = 0;
    int lo = INT_MAX, hi = INT_MIN, every = 1, some = 0;
#pragma omp parallel for reduction(+ : sum) reduction(- : diff) reduction(* : prod)
    for (int i = 0; i < n; i++) {
        sum += (long)a[i] * (i % 5);
        diff -= a[i] % 9;
        prod *= a[i];
    }
#pragma omp parallel for reduction(& : all) reduction(| : any) reduction(^ : parity)
    for (int i = 0; i < n; i++) {
        all &= a[i];
        any |= a[i];
        parity ^= a[i] + i;
    }
#pragma omp parallel for reduction(min : lo) reduction(max : hi, top) reduction(&& : every)        \
    reduction(|| : some)
    for (int i = 0; i < n; i++) {
        if ((int)a[i] < lo) lo = (int)a[i];
        if (-(int)a[i] > hi) hi = -(int)a[i];
        if (a[i] * 16 > top) top = a[i] * 16;
        every = every && a[i] > 0;
        some = some || i == n - 1;
    }
    printf("%ld %ld %lu\n%x %x %x\n", sum, diff, prod, all, any, parity);
    printf("%d %d %u %d %d\n", lo, hi, top, every, some);
    free(a);
    return 0;
}
