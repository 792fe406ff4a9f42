// device: 0
// Threads' counts are merged by one thread alone, or into a slot each.
#include <omp.h>
#include <stdio.h>
int main(void) {
    long mine = 0, slots[3] = {0};
    int next = 0;
#pragma omp parallel num_threads(3)
    {
        long count = 0;
#pragma omp for schedule(static)
        for (int i = 0; i < 999; i++) count += 1;
#pragma omp master
        {
#pragma omp atomic
            mine += count;
        }
    }
#pragma omp parallel num_threads(3)
    {
        long count = 0;
#pragma omp for schedule(static)
        for (int i = 0; i < 999; i++) count += 1;
#pragma omp critical
        {
            slots[next] += count;
            next++;
        }
    }
    printf("%ld, %ld %ld %ld\n", mine, slots[0], slots[1], slots[2]);
}
