// device: 2
// Reductions over float, double and narrow integer types use the right identity and width.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 400009;
    double *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = -1 - (i * 37L % 4093) * 0.125;
    double sum = 0.5, hi = -INFINITY, prod = 3;
    float lo = 1e30f, count = 0;
    unsigned char wrap = 200;
    short peak = -32000;
    bool found = false;
#pragma omp parallel for reduction(+ : sum, count) reduction(max : hi) reduction(min : lo)         \
    reduction(* : prod)
    for (int i = 0; i < n; i++) {
        sum += a[i] * (i % 16);
        count += a[i] < -100;
        hi = fmax(hi, a[i]);
        if (-a[i] < lo) lo = (float)-a[i];
        prod *= i % 20011 == 0 ? -2 : 1;
    }
#pragma omp parallel for reduction(+ : wrap) reduction(max : peak) reduction(|| : found)
    for (int i = 0; i < n; i++) {
        wrap += (unsigned char)i;
        if ((short)a[i] > peak) peak = (short)a[i];
        found = found || a[i] == -2;
    }
    printf("%a %a %a %a %a\n%d %d %d\n", sum, hi, prod, lo, count, wrap, peak, found);
    free(a);
    return 0;
}
