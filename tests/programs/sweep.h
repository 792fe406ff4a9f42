/* For programs that try many small loops on the same arrays, and print the arrays after each. */
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"

#define N 1000
#define M 40000
#define PF _Pragma("omp parallel for")
#define FI PF for (int i = 0; i < N; i++)

static double *a, *b;
static long *o;
static int *x;

static void init(void) {
    if (!a) {
        a = malloc(M * sizeof *a);
        b = malloc(M * sizeof *b);
        o = malloc(M * sizeof *o);
        x = malloc(M * sizeof *x);
    }
    for (int i = 0; i < M; i++) {
        a[i] = i * 37 % 101 - 50.25;
        b[i] = i % 13 + 0.5;
        o[i] = i % 7;
        x[i] = (int)(i * 7919u % 1009) - 500;
    }
}

static void finish(const char *name) {
    printf("%s %llx %llx %llx %llx\n", name, hash(a, M * sizeof *a), hash(b, M * sizeof *b),
           hash(o, M * sizeof *o), hash(x, M * sizeof *x));
    init();
}
