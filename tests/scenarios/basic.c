/* A loop that is exact, one that is not, and one that cannot move. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rows = 300, columns = 500;
    double *a = malloc(sizeof *a * rows * columns), sum = 0;
    for (int pass = 0; pass < 2; pass++) {
#pragma omp parallel for collapse(2)
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++) a[y * columns + x] = y + 0.5 * x + pass;
    }
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < rows * columns; i++) sum += a[i];
#pragma omp parallel for
    for (int i = 0; i < 10; i++)
        if (i == 3) printf("%.1f\n", sum);
    free(a);
    return 0;
}
