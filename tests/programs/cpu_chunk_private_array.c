// device: 0
// A private array is filled at the start of each chunk and read by the rest of it.
#include <omp.h>
#include <stdio.h>
static double a[1008], b[1000];
int main(void) {
    double w[8], sum = 0;
    for (int i = 0; i < 1008; i++) a[i] = i;
#pragma omp parallel for private(w) schedule(static, 8)
    for (int i = 0; i < 1000; i++) {
        if (i % 8 == 0)
            for (int k = 0; k < 8; k++) w[k] = a[i + k];
        b[i] = w[7 - i % 8];
    }
    for (int i = 0; i < 1000; i++) sum += b[i];
    printf("%g\n", sum);
}
