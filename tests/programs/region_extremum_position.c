// device: 7
// Minima and maxima keep their positions under critical and in private variables, with ties.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 300007, where = -1, other = -1;
    double *a = malloc(n * sizeof *a), best = -1, least = 1e9, partner = 0;
    for (int i = 0; i < n; i++) a[i] = (i * 2654435761u >> 12) % 5003;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp critical
        if (a[i] > best || (a[i] == best && i < where)) {
            best = a[i];
            where = i;
        }
    }
    printf("%g %d\n", best, where);

    a[171717] = -2.5;
#pragma omp parallel for
    for (int i = 1; i < n; i++)
        if (a[i] < least) {
#pragma omp critical
            if (a[i] < least) {
                partner = a[i - 1];
                least = a[i];
                other = i;
            }
        }
    printf("%g %g %d\n", least, partner, other);

    /* Nothing beats the starting value. */
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp critical
        if (a[i] < least) least = a[i], other = -i;
    }
    printf("%g %d\n", least, other);

    best = -1;
#pragma omp parallel
    {
        double top = -1, low = 1e9;
        int first = -1, last = -1;
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            if (a[i] > top) {
                top = a[i];
                first = i;
            }
#pragma omp for nowait
        for (int i = 0; i < 150000; i++)
            if (low >= a[i]) {
                low = a[i];
                last = i;
            }
#pragma omp critical
        {
            if (top > best || (top == best && first < where)) best = top, where = first;
            if (low < partner || (low == partner && last > other)) partner = low, other = last;
        }
    }
    printf("%g %d %g %d\n", best, where, partner, other);

    long total = 5, bins[7] = {0};
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp critical
        total += (long)a[i];
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp critical
        bins[i % 7] += (long)a[i];
    }
    printf("%ld %ld %ld\n", total, bins[0], bins[6]);
    free(a);
    return 0;
}
