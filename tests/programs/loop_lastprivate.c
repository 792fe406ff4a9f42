// device: 3
// Lastprivate scalars, arrays and induction variables take the values of the sequentially last
// iteration.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 400003, i, j, last = -1, pair[2] = {0, 0};
    int *a = malloc(n * sizeof *a);
#pragma omp parallel for lastprivate(i, last, pair)
    for (i = 0; i < n; i++) {
        last = i % 1009 * 3;
        pair[0] = i;
        pair[1] = -last;
        a[i] = last + 1;
    }
    printf("%d %d %d %d\n", i, last, pair[0], pair[1]);
#pragma omp parallel for lastprivate(i, last)
    for (i = n - 1; i > 10; i -= 7) last = a[i] += 2;
    printf("%d %d\n", i, last);
#pragma omp parallel for collapse(2) lastprivate(i, j)
    for (i = 0; i < 601; i++)
        for (j = 0; j < 599; j += 2) a[i * 599 + j] -= j;
    printf("%d %d\n", i, j);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
