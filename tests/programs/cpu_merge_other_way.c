// device: 0
// Each thread's maximum is merged by a minimum, so the threads' shares matter.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    long least = 100000;
#pragma omp parallel num_threads(3)
    {
        long m = -1;
#pragma omp for schedule(static)
        for (int i = 0; i < 999; i++)
            if (i > m) m = i;
#pragma omp critical
        if (m < least) least = m;
    }
    printf("%ld\n", least);
}
