// device: 1
// Parameter structs on the stack, on the heap and at file scope change between runs of one loop and
// keep the changes.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct params {
    double gain, bias[3];
    int period, runs;
};

static struct params common = {0.5, {1, 2, 3}, 7, 0};

static void apply(double *a, int n, const struct params *p) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        a[i] = a[i] * p->gain + p->bias[i % 3] + i % p->period - common.gain;
}

int main(void) {
    int n = 300007;
    double *a = calloc(n, sizeof *a);
    struct params local = {1.25, {4, 5, 6}, 11, 0}, *heap = malloc(sizeof *heap);
    *heap = local;
    struct params *each[3] = {&local, heap, &common};
    for (int run = 0; run < 12; run++) {
        struct params *p = each[run / 2 % 3];
        apply(a, n, p);
        p->gain -= 0.125;
        p->bias[run % 3] += run;
        p->period += 2;
        p->runs++;
    }
    for (int k = 0; k < 3; k++)
        printf("%.3f %.0f %d %d\n", each[k]->gain, each[k]->bias[k], each[k]->period,
               each[k]->runs);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a), free(heap);
    return 0;
}
