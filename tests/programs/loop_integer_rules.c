// device: 1
// Plain char, bool, promotions, shifts and division of negatives follow the host's C rules.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 1000003;
    char *text = malloc(n * sizeof *text);
    bool *flag = malloc(n * sizeof *flag);
    long *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) text[i] = (char)(i * 37);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        unsigned char u = (unsigned char)text[i];
        unsigned short w = (unsigned short)(i * 7);
        flag[i] = i & 0x300;
        double quarter = (i % 4) * 0.25;
        bool fraction = quarter;
        long v = text[i] + (~u >> 2) + (u << 9) + (w - 40000) / 7 + (w - 40000) % 7;
        v += (long)((unsigned)text[i] >> 3) + (1L << i % 50) + (text[i] >> 1);
        v += flag[i] + fraction + sizeof('a') + sizeof(u < w) + (int)(-0.75 * u);
        out[i] = v + (unsigned char)(u + 200) + (signed char)w;
    }
    printf("flag %016llx\n", hash(flag, n * sizeof *flag));
    printf("out %016llx\n", hash(out, n * sizeof *out));
    free(text), free(flag), free(out);
    return 0;
}
