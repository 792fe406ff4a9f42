// device: 2
// A body calls a function of another file, and both files have a static helper of the same name.
#include "model.h"
#include <stdio.h>
#include <stdlib.h>

#include "../hash.h"

static int weight(int i) { return i % 5; }

int main(void) {
    int n = 400009;
    int *a = malloc(n * sizeof *a);
    model_gain = 7;
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = model_value(i) + weight(i);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    model_gain = -2;
    printf("%ld\n", model_total(a, n));
    free(a);
    return 0;
}
