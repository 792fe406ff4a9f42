// device: 0
// A critical section keeps a maximum and its first position together.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 500009, best = -1, where = -1;
    int *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = (int)(i * 2654435761u >> 18);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        if (a[i] < 16000) continue;
#pragma omp critical
        if (a[i] > best || (a[i] == best && i < where)) {
            best = a[i];
            where = i;
        }
    }
    printf("%d at %d\n", best, where);
    free(a);
    return 0;
}
