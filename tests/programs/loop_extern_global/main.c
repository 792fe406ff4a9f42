// device: 1
// A function in a second file reads a scalar, an unsized array and a pointer that a third file
// defines and sets.
#include "tariff.h"
#include <stdio.h>
#include <stdlib.h>

#include "../hash.h"

int main(void) {
    int n = 300007;
    long *cost = calloc(n, sizeof *cost);
    for (int season = 1; season <= 3; season++) {
        set_season(season);
#pragma omp parallel for
        for (int i = 0; i < n; i++) cost[i] += price(i);
        printf("cost %016llx\n", hash(cost, n * sizeof *cost));
    }
    free(cost), free(discount);
    return 0;
}
