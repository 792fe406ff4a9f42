// device: 0
// An ordered block prints and chains a checksum in iteration order.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rows = 401, cols = 751;
    unsigned long chain = 1;
    int *a = malloc(rows * cols * sizeof *a);
    for (int i = 0; i < rows * cols; i++) a[i] = i % 1999;
#pragma omp parallel for ordered schedule(dynamic)
    for (int r = 0; r < rows; r++) {
        long sum = 0;
        for (int c = 0; c < cols; c++) sum += a[r * cols + c] * c;
#pragma omp ordered
        {
            chain = chain * 31 + sum;
            if (r % 100 == 0) printf("row %d: %ld\n", r, sum);
        }
    }
    printf("%lx\n", chain);
    free(a);
    return 0;
}
