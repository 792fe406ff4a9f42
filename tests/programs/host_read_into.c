// device: 1
// fread and read overwrite part of an array between loops that update it.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hash.h"

static void step(unsigned *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = a[i] * 3 + i;
}

int main(void) {
    int n = 600011, part = 100003;
    unsigned *a = calloc(n, sizeof *a);
    unsigned *src = malloc(part * sizeof *src);
    for (int i = 0; i < part; i++) src[i] = i * 2654435761u;
    FILE *f = tmpfile(), *g = tmpfile();
    if (!f || !g || fwrite(src, sizeof *src, part, f) != (size_t)part) return 1;
    if (pwrite(fileno(g), src, part * sizeof *src, 0) < 0) return 1;
    rewind(f);
    step(a, n);
    printf("%zu\n", fread(a + 777, sizeof *a, part, f));
    step(a, n);
    /* asks for more than the file holds */
    printf("%zd\n", read(fileno(g), a + n / 2, 2 * part * sizeof *a));
    step(a, n);
    fclose(f), fclose(g);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(src);
    return 0;
}
