// device: 1
// Two threads run parallel loops at once on halves of one allocation that meet inside a page.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct job {
    unsigned *a;
    int n;
    unsigned k;
};

static void *work(void *arg) {
    struct job *job = arg;
    unsigned *a = job->a, k = job->k;
    int n = job->n;
    for (int step = 0; step < 8; step++) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = a[i] * k + i;
        a[0] += a[n - 1];
        a[n - 1] ^= step;
    }
    return NULL;
}

int main(void) {
    int n = 700001, cut = 350111;
    unsigned *a = calloc(n, sizeof *a);
    struct job jobs[2] = {{a, cut, 3}, {a + cut, n - cut, 7}};
    pthread_t t[2];
    for (int k = 0; k < 2; k++)
        if (pthread_create(&t[k], NULL, work, &jobs[k])) return 1;
    for (int k = 0; k < 2; k++) pthread_join(t[k], NULL);
    printf("a %016llx\n", hash(a, n * sizeof *a));
    free(a);
    return 0;
}
