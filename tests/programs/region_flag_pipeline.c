// device: 0
// Each thread waits for its neighbour's flag before a static nowait loop and raises its own after
// it, so a barrier there would deadlock.
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { PLANES = 24, ROWS = 131, COLS = 257 };

static unsigned v[PLANES][ROWS][COLS];

static void wait_for(int *flag, int plane) {
    for (;;) {
        int seen;
#pragma omp atomic read seq_cst
        seen = *flag;
        if (seen >= plane) break;
        sched_yield();
    }
#pragma omp flush
}

int main(void) {
    int *done = calloc(omp_get_max_threads(), sizeof *done);
    for (int k = 0; k < PLANES; k++)
        for (int j = 0; j < ROWS; j++)
            for (int i = 0; i < COLS; i++) v[k][j][i] = k * 7 + j * j + i;
#pragma omp parallel
    {
        int me = omp_get_thread_num();
        for (int k = 1; k < PLANES; k++) {
            if (me > 0) wait_for(&done[me - 1], k);
#pragma omp for schedule(static) nowait
            for (int j = 1; j < ROWS; j++)
                for (int i = 0; i < COLS; i++) v[k][j][i] += 3 * v[k - 1][j][i];
#pragma omp for schedule(static) nowait
            for (int j = 1; j < ROWS; j++)
                for (int i = 1; i < COLS; i++) v[k][j][i] += 5 * v[k][j - 1][i] + v[k][j][i - 1];
#pragma omp flush
#pragma omp atomic write seq_cst
            done[me] = k;
        }
    }
    printf("v %016llx\n", hash(v, sizeof v));
    free(done);
    return 0;
}
