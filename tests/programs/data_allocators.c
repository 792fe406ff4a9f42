// device: 1
// Arrays come from calloc, posix_memalign and aligned_alloc, and realloc keeps what a loop wrote.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"

static void add(int *a, int n, int k) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] += k + i % 1021;
}

int main(void) {
    int n = 300016;
    void *raw;
    if (posix_memalign(&raw, 4096, n * sizeof(int))) return 1;
    int *a = calloc(n, sizeof *a), *b = raw, *c = aligned_alloc(64, n * sizeof *c);
    for (int i = 0; i < n; i++) b[i] = c[i] = -i;
    add(a, n, 1);
    add(b, n, 2);
    add(c, n, 3);
    a = realloc(a, 5 * n * sizeof *a);
    memset(a + n, 0, 4 * n * sizeof *a);
    add(a, 5 * n, 4);
    a = realloc(a, (n + 77) * sizeof *a);
    add(a, n + 77, 5);
    printf("a %016llx\n", hash(a, (n + 77) * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    printf("c %016llx\n", hash(c, n * sizeof *c));
    printf("%d %d\n", (int)((uintptr_t)b % 4096), (int)((uintptr_t)c % 64));
    free(a), free(b), free(c);
    return 0;
}
