// device: 1
// A loop reads a file mapped read-only, whose length is not a multiple of the page size.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "hash.h"

int main(void) {
    int n = 300007;
    int *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) out[i] = i * 13 % 4099;
    FILE *f = tmpfile();
    if (!f || fwrite(out, sizeof *out, n, f) != (size_t)n || fflush(f)) return 1;
    const int *in = mmap(NULL, n * sizeof *in, PROT_READ, MAP_PRIVATE, fileno(f), 0);
    if (in == MAP_FAILED) return 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i] = in[i] * 3 - in[n - 1 - i];
    printf("%d %d\n", in[1], in[n - 1]);
    munmap((void *)in, n * sizeof *in);
    fclose(f);
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(out);
    return 0;
}
