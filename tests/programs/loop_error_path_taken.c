// device: 1
// One iteration fails a check after updating its element in place, and reports the once-updated
// value.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 400009;
    double *u = malloc(n * sizeof *u);
    for (int i = 0; i < n; i++) u[i] = i == 271828 ? 2.5 : 100 + i;
    for (int step = 0; step < 5; step++) {
        printf("step %d\n", step);
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            u[i] -= 1;
            if (u[i] < 0) {
                fprintf(stderr, "cell %d is negative: %.2f\n", i, u[i]);
                exit(3);
            }
        }
    }
    free(u);
    return 0;
}
