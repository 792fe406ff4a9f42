// device: 1
// A triangle of sums is mirrored, so an inner loop whose length varies follows a store.
#include <stdio.h>

#include "hash.h"

enum { N = 300 };
static float data[N][N], products[N][N];

int main(void) {
    for (int i = 0; i < N * N; i++) data[i / N][i % N] = (float)(i % 17);
#pragma omp parallel for
    for (int j = 0; j < N - 1; j++) {
        products[j][j] = 1;
        for (int k = j + 1; k < N; k++) {
            products[j][k] = 0;
            for (int i = 0; i < N; i++) products[j][k] += data[i][j] * data[i][k];
            products[k][j] = products[j][k];
        }
    }
    printf("%016llx\n", hash(products, sizeof products));
    return 0;
}
