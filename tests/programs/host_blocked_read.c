// device: 1
// One thread waits in read on the upper half of an array while another runs loops on the lower
// half.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hash.h"

enum { N = 600011, CUT = 300103, PIECES = 4 };

static unsigned *a;
static int channel[2];

static void step(int n) {
    unsigned *p = a;
#pragma omp parallel for
    for (int i = 0; i < n; i++) p[i] = p[i] * 7 + i;
}

static void *receive(void *arg) {
    char *at = (char *)(a + CUT), *end = (char *)(a + N);
    while (at < end) {
        ssize_t got = read(channel[0], at, end - at);
        if (got <= 0) _exit(2);
        at += got;
    }
    return arg;
}

int main(void) {
    size_t bytes = (N - CUT) * sizeof *a, sent = 0;
    unsigned char *message = malloc(bytes);
    pthread_t reader;
    a = calloc(N, sizeof *a);
    for (size_t i = 0; i < bytes; i++) message[i] = (unsigned char)(i * 2654435761u >> 13);
    step(N);
    if (pipe(channel) || pthread_create(&reader, NULL, receive, NULL)) return 1;
    for (int piece = 1; piece <= PIECES; piece++) {
        usleep(10000);
        step(CUT);
        step(CUT);
        while (sent < bytes * piece / PIECES) {
            ssize_t put = write(channel[1], message + sent, bytes * piece / PIECES - sent);
            if (put <= 0) return 1;
            sent += put;
        }
    }
    pthread_join(reader, NULL);
    step(N);
    printf("a %016llx\n", hash(a, N * sizeof *a));
    free(a), free(message);
    return 0;
}
