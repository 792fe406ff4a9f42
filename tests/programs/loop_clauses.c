// device: 4
// The if, num_threads, schedule, proc_bind and default(none) clauses change no result.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static void add(int *a, int n, int k) {
#pragma omp parallel for if (n > 1000) default(none) shared(a, n) firstprivate(k) schedule(guided)
    for (int i = 0; i < n; i++) a[i] += k * (i % 7);
}

int main(void) {
    int n = 500009, chunk = 777, size = 3;
    int *a = calloc(n, sizeof *a);
    add(a, n, 2);
    add(a, 100, 5);
#pragma omp parallel for num_threads(size) schedule(static, chunk) proc_bind(close)
    for (int i = 0; i < n; i++) a[i] = a[i] * 3 + i;
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < n; i++) a[i] ^= 0x55;
#pragma omp parallel for simd schedule(dynamic, 4096) safelen(8)
    for (int i = 0; i < n; i++) a[i] -= i / 3;
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
