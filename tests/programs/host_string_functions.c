// device: 1
// strlen, memcpy, memmove, memcmp and memset act on buffers between loops.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"

static void letters(char *s, int n, int k) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) s[i] = i == n - 1 ? 0 : 'a' + (s[i] + i / k) % 26;
}

int main(void) {
    int n = 2000003;
    char *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
    letters(a, n, 3);
    printf("%zu\n", strlen(a + 5));
    letters(a, n, 5);
    letters(b, n, 7);
    memcpy(b + 4093, a + 1, n / 2);
    letters(b, n, 11);
    memmove(b + 1, b, n - 2);
    memset(a + 100000, 'x', 300001);
    letters(a, n, 13);
    printf("%d\n", memcmp(a, b, n) < 0);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    free(a), free(b);
    return 0;
}
