// device: 2
// Three arrays of 32 MiB each are swept several times in changing roles, with a host write between
// sweeps.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = (1 << 22) + 3;
    unsigned long *v[3], h = 0;
    for (int k = 0; k < 3; k++) {
        unsigned long *a = v[k] = malloc(n * sizeof *a);
#pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = i * (2ul * k + 3);
    }
    for (int sweep = 0; sweep < 4; sweep++) {
        unsigned long *x = v[sweep % 3], *y = v[(sweep + 1) % 3], *z = v[(sweep + 2) % 3];
#pragma omp parallel for
        for (int i = 1; i < n - 1; i++) z[i] = z[i] * 5 + x[i - 1] + (x[i + 1] ^ y[i]);
        z[n / (sweep + 2)] += sweep + 1;
    }
    for (int i = 0; i < n; i++) h = h * 1099511628211ul + v[0][i] + 3 * v[1][i] + 7 * v[2][i];
    printf("%016lx\n", h);
    for (int k = 0; k < 3; k++) free(v[k]);
    return 0;
}
