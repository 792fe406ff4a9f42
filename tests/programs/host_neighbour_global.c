// device: 1
// Globals on the same pages as a static array are written by the host and by a system call between
// loops.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "hash.h"

enum { N = 300007 };
static int before = 0;
static struct {
    char name[12];
    int values[N];
    int steps;
    pthread_mutex_t lock;
} state;
static int after = 0;

int main(void) {
    int p[2];
    if (pipe(p) || pthread_mutex_init(&state.lock, NULL)) return 1;
    for (int step = 0; step < 5; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) state.values[i] += i % 101 + before - after;
        if (write(p[1], &"abcdefghijklmnop"[step], 11) != 11 || read(p[0], state.name, 11) != 11)
            return 1;
        pthread_mutex_lock(&state.lock);
        state.steps++;
        pthread_mutex_unlock(&state.lock);
        before += 3;
        after -= step;
    }
    printf("%s %d %d %d\n", state.name, state.steps, before, after);
    printf("state.values %016llx\n", hash(state.values, sizeof state.values));
    return 0;
}
