// device: 1
// Loops scatter into the even elements of a stack and a heap array while another thread updates the
// odd ones.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 60002, ROUNDS = 300 };

static void *bump_odd(void *array) {
    volatile unsigned *a = array;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 1; i < N; i += 2) a[i] += round;
    return NULL;
}

static void exercise(unsigned *a, const int *even) {
    pthread_t other;
    for (int i = 0; i < N; i++) a[i] = i;
    if (pthread_create(&other, NULL, bump_odd, a)) exit(1);
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp parallel for
        for (int i = 0; i < N / 2; i++) a[even[i]] = a[even[i]] * 3 + round;
    }
    pthread_join(other, NULL);
    unsigned sum = 0;
    for (int i = 0; i < N; i++) sum = sum * 31 + a[i];
    printf("%u\n", sum);
}

int main(void) {
    unsigned on_stack[N], *on_heap = malloc(40 * N * sizeof *on_heap);
    int *even = malloc(N / 2 * sizeof *even);
    for (int i = 0; i < N / 2; i++) even[i] = N - 2 - 2 * i;
    exercise(on_stack, even);
    exercise(on_heap + 7 * N, even);
    free(on_heap);
    free(even);
    return 0;
}
