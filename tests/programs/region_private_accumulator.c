// device: 1
// Each thread gathers a private sum, maximum and histogram in a loop and merges them in a critical
// section.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 700001;
    unsigned *a = malloc(n * sizeof *a), top = 0;
    unsigned long long total = 0, counts[10] = {0};
    for (int i = 0; i < n; i++) a[i] = i * 2654435761u >> 5;
#pragma omp parallel
    {
        unsigned long long sum = 0, mine[10] = {0};
        unsigned best = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++) {
            sum += a[i] * (i + 1ull);
            mine[a[i] % 10] += i;
            if (a[i] > best) best = a[i];
        }
#pragma omp critical
        {
            total += sum;
            for (int k = 0; k < 10; k++) counts[k] += mine[k];
            if (best > top) top = best;
        }
    }
    printf("%016llx %u\n", total, top);
    printf("counts %016llx\n", hash(counts, sizeof counts));
    free(a);
    return 0;
}
