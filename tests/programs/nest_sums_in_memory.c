// device: 2
// Row sums build up in memory, in source order, also where the sum's place is among the terms.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { ROWS = 211, COLUMNS = 1003 };

static void add_rows(float *sums, int stride, const float *matrix, int columns) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < columns; j++) sums[i * stride] += matrix[i * COLUMNS + j] / 3;
}

int main(void) {
    float *matrix = malloc(sizeof *matrix * ROWS * COLUMNS), sums[ROWS] = {0}, others[ROWS] = {0};
    for (int i = 0; i < ROWS * COLUMNS; i++) matrix[i] = (float)(i * 2654435761u >> 20) / 7;
    add_rows(sums, 1, matrix, COLUMNS);
    add_rows(NULL, 1, matrix, 0);
    add_rows(matrix + 500, COLUMNS, matrix, COLUMNS);
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < i; j++) {
            sums[i] = matrix[i * COLUMNS + j] + sums[i];
            others[i] -= sums[i];
        }
    printf("%016llx %016llx %016llx\n", hash(sums, sizeof sums), hash(others, sizeof others),
           hash(matrix, sizeof *matrix * ROWS * COLUMNS));
    free(matrix);
    return 0;
}
