// device: 1
// A body reads constant tables, a string literal, enumerators and globals that change between
// calls.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum phase { SOLID = -1, LIQUID, GAS = 5 };
static const short stencil[3][2] = {{1, -2}, {3, 4}, {-5, 6}};
static struct {
    int gain;
    enum phase state;
} config = {2, SOLID};
int bias = 3;

static void fill(int *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        static const int primes[] = {2, 3, 5, 7, 11};
        enum phase p = i % 4 ? config.state : GAS;
        a[i] =
            stencil[i % 3][i & 1] * config.gain + primes[i % (sizeof primes / sizeof *primes)] * p;
        a[i] += "ACGT"[i / 3 % 4] + bias;
    }
}

int main(void) {
    int n = 300007;
    int *a = malloc(n * sizeof *a);
    fill(a, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    bias = -40;
    config.gain = 9;
    config.state = LIQUID;
    fill(a, n);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
