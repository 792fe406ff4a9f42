// device: 1
// Threads touch, resize and write out random parts of their arrays between loops on random ranges.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hash.h"

enum { THREADS = 3, ROUNDS = 150, PART = 1500007 };
static unsigned *all;

static void mix(unsigned *to, const unsigned *from, int n, unsigned salt) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < n; i++) to[i] = from[i] * 5 + salt + i;
}

static void *work(void *result) {
    unsigned seed = *(unsigned *)result, sum = 0, *part = all + (size_t)seed * PART;
    unsigned *own = calloc(PART, sizeof *own);
    int sink = open("/dev/null", O_WRONLY), zeros = open("/dev/zero", O_RDONLY);
    for (int round = 0; round < ROUNDS; round++) {
        int first = rand_r(&seed) % PART, n = rand_r(&seed) % (PART - first) + 1;
        unsigned *a = (round % 2 ? own : part) + first, *b = round % 2 ? part : own;
        mix(a, b, n, round);
        switch (rand_r(&seed) % 6) {
        case 0:
            for (int k = 0; k < 300; k++) sum += a[rand_r(&seed) % n]++;
            break;
        case 1:
            for (int i = n; i-- > n / 2;) sum = sum * 3 + a[i];
            break;
        case 2: sum += (unsigned)write(sink, a, n * sizeof *a); break;
        case 3: sum += (unsigned)read(zeros, a, n / 9 * sizeof *a); break;
        case 4: own = realloc(own, (PART + rand_r(&seed) % PART) * sizeof *own); break;
        default: memmove(b, a, n / 5 * sizeof *a);
        }
    }
    *(unsigned *)result = sum + (unsigned)hash(own, PART * sizeof *own);
    free(own);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    unsigned results[THREADS] = {0, 1, 2};
    all = calloc((size_t)THREADS * PART, sizeof *all);
    for (int k = 0; k < THREADS; k++)
        if (pthread_create(&threads[k], NULL, work, &results[k])) return 1;
    for (int k = 0; k < THREADS; k++) pthread_join(threads[k], NULL);
    printf("%016llx %016llx\n", hash(results, sizeof results),
           hash(all, sizeof *all * THREADS * PART));
    free(all);
    return 0;
}
