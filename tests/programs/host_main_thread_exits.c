// device: 1
// The process ends with its last thread when that thread ran the loops and main left through
// pthread_exit.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *work(void *unused) {
    int n = 600011;
    unsigned *a = malloc(n * sizeof *a), sum = 0;
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < n; i++) a[i] = i * 2654435761u;
    for (int i = 0; i < n; i++) sum = sum * 31 + a[i];
    printf("%u\n", sum);
    free(a);
    return unused;
}

int main(void) {
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, NULL)) return 1;
    pthread_detach(worker);
    pthread_exit(NULL);
}
