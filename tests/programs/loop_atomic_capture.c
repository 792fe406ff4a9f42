// device: 1
// Atomic capture hands out every slot of a compacted list exactly once.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 600011, used = 0, flag = 0;
    int *list = malloc(n * sizeof *list);
    int *hits = calloc(n, sizeof *hits);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        if (i * 2654435761u >> 29 != 3) continue;
        int slot;
#pragma omp atomic capture
        slot = used++;
        list[slot] = i;
        if (i > n / 2) {
#pragma omp atomic write
            flag = 1;
        }
    }
    for (int k = 0; k < used; k++) hits[list[k]]++;
    printf("%d %d\n", used, flag);
    printf("hits %016llx\n", hash(hits, n * sizeof *hits));
    free(list), free(hits);
    return 0;
}
