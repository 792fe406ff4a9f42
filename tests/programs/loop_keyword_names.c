// device: 1
// Ordinary C identifiers are keywords or built-in names in C++, CUDA and OpenCL.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct template { int class, private; };
typedef struct {
    float x, y;
} float2;

static int kernel(int this, int operator) { return this * 3 + operator; }
static int min(int a, int b) { return a % 1000 < b % 1000 ? a : b; }

int main(void) {
    int n = 300007, blockDim = 12, constant = 5;
    int *new = malloc(n * sizeof *new), *global = malloc(n * sizeof *global);
    struct template namespace = {3, 4};
    for (int i = 0; i < n; i++) global[i] = i % 8191;
#pragma omp parallel for
    for (int threadIdx = 0; threadIdx < n; threadIdx++) {
        int local = global[threadIdx], half = local / 2, delete = threadIdx % blockDim;
        float2 virtual = {half, delete};
        int try = min(half, threadIdx) + (int)(virtual.x - virtual.y);
        new[threadIdx] = kernel(try, namespace.class) + namespace.private *constant;
    }
    printf("new %016llx\n", hash(new, n * sizeof *new));
    free(new), free(global);
    return 0;
}
