// device: 0
// Iterations within one chunk run in order on one thread, and may depend on each other.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
enum { N = 40000 };
static long a[N];
int main(void) {
    for (int i = 0; i < N; i++) a[i] = i % 7;
#pragma omp parallel for schedule(static, 100)
    for (int i = 0; i < N; i++)
        if (i % 100) a[i] += a[i - 1];
    long sum = 0;
    for (int i = 0; i < N; i++) sum += a[i];
    printf("%ld\n", sum);
}
