// device: 0
// A body contains inline assembly.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

static inline uint32_t swap_bytes(uint32_t v) {
#if defined(__x86_64__)
    __asm__("bswap %0" : "+r"(v));
#else
    v = __builtin_bswap32(v);
#endif
    return v;
}

int main(void) {
    int n = 400009;
    uint32_t *a = malloc(n * sizeof *a);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        a[i] = swap_bytes(i * 2654435761u);
        __asm__ volatile("" ::: "memory");
    }
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
