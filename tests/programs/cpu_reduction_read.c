// device: 0
// A loop reads its thread's partial sum.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
static int a[999];
int main(void) {
    int count = 0, flag = 0;
#pragma omp parallel for reduction(+ : count) schedule(static) num_threads(3)
    for (int i = 0; i < 999; i++) a[i] = ++count;
#pragma omp parallel for reduction(+ : flag) schedule(static) num_threads(3)
    for (int i = 0; i < 999; i++)
        if (a[i] > 0) flag = 1;
    printf("%d %d %d\n", count, a[998], flag);
}
