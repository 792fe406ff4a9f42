// device: 1
// Four threads start reading the same freshly written array at the same moment.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

enum { N = 700001, READERS = 4 };
static int *data;
static pthread_barrier_t start;

static void *reader(void *result) {
    pthread_barrier_wait(&start);
    *(unsigned long long *)result = hash(data, N * sizeof *data);
    return NULL;
}

int main(void) {
    data = malloc(N * sizeof *data);
    pthread_barrier_init(&start, NULL, READERS);
    for (int round = 1; round < 4; round++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) data[i] = i * round + 1;
        pthread_t t[READERS];
        unsigned long long h[READERS];
        for (int k = 0; k < READERS; k++)
            if (pthread_create(&t[k], NULL, reader, &h[k])) return 1;
        for (int k = 0; k < READERS; k++) pthread_join(t[k], NULL);
        printf("%llx %llx %llx %llx\n", h[0], h[1], h[2], h[3]);
    }
    free(data);
    return 0;
}
