// device: 1
// Four threads run the same reduction loop at once, each into its own slot of one small array.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, ROUNDS = 12, N = 200003 };

static pthread_barrier_t gate;
static unsigned *input;
static unsigned long long total[THREADS];

static void *work(void *arg) {
    int me = *(int *)arg, n = N - 1000 * me;
    const unsigned *a = input + 333 * me;
    for (int round = 0; round < ROUNDS; round++) {
        unsigned long long sum = me;
        pthread_barrier_wait(&gate);
#pragma omp parallel for reduction(+ : sum) num_threads(2)
        for (int i = 0; i < n; i++) sum += (a[i] ^ round) * (i + me + 1ull);
        total[me] = total[me] * 31 + sum;
    }
    return NULL;
}

int main(void) {
    pthread_t t[THREADS];
    int id[THREADS];
    input = malloc(N * sizeof *input);
    for (int i = 0; i < N; i++) input[i] = i * 2654435761u;
    if (pthread_barrier_init(&gate, NULL, THREADS)) return 1;
    for (int k = 0; k < THREADS; k++) {
        id[k] = k;
        if (pthread_create(&t[k], NULL, work, &id[k])) return 1;
    }
    for (int k = 0; k < THREADS; k++) pthread_join(t[k], NULL);
    for (int k = 0; k < THREADS; k++) printf("%016llx\n", total[k]);
    free(input);
    return 0;
}
