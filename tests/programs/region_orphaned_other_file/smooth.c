#include "smooth.h"

long distance;

void smooth(int *to, const int *from, int n) {
    int i;
#pragma omp for
    for (i = 1; i < n - 1; i++) to[i] += (from[i - 1] + 2 * from[i] + from[i + 1]) / 4 - i % 7;
}

void measure(const int *a, const int *b, int n) {
#pragma omp single
    distance = 0;
#pragma omp for reduction(+ : distance)
    for (int i = 0; i < n; i++) distance += (long)(a[i] - b[i]) * (i % 1009 + 1);
}
