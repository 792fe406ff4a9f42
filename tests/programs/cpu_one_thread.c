// device: 0
// A loop that the program asks to run on one thread may carry a dependence.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
static long a[40000];
static void shift_add(long *to, const long *from, int n, int disjoint) {
#pragma omp parallel for if (disjoint)
    for (int i = 0; i < n; i++) to[i] += from[i];
}
int main(void) {
    for (int i = 0; i < 40000; i++) a[i] = i % 7;
    shift_add(a + 1, a, 39999, 0);
    printf("%ld\n", a[39999]);
#pragma omp parallel for num_threads(1)
    for (int i = 1; i < 40000; i++) a[i] = a[i - 1] + 1;
    printf("%ld\n", a[39999]);
}
