// device: 3
// Loops, directives and subscripts come from macros, _Pragma and continued lines.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

#define PRAGMA(x) _Pragma(#x)
#define PARALLEL_FOR(i, n) PRAGMA(omp parallel for) for (int i = 0; i < (n); i++)
#define AT(r, c) grid[(r) * COLS + (c)]
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROWS 613
#define COLS 509
#define CHUNK 16

int main(void) {
    int *grid = malloc(ROWS * COLS * sizeof *grid);
    int best = 0;
    PARALLEL_FOR(r, ROWS) {
        for (int c = 0; c < COLS; c++) AT(r, c) = MAX(r * 3, c * 5) % 1013;
    }
#ifdef _OPENMP
    _Pragma("omp parallel for")
#endif
        for (int c = 0; c < COLS; c++) AT(7, c) += c;
#pragma omp parallel for schedule(static, CHUNK) reduction(max : best)
    for (int r = 0; r < ROWS; r++) best = MAX(best, AT(r, r % COLS) + r);
    printf("grid %016llx\n", hash(grid, ROWS * COLS * sizeof *grid));
    printf("%d\n", best);
    free(grid);
    return 0;
}
