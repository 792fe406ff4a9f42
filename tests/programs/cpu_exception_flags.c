// device: 0
// A floating-point exception flag that a loop raises can be tested after it.
#include <fenv.h>
#include <stdio.h>
static double b[1000];
int main(void) {
    feclearexcept(FE_ALL_EXCEPT);
#pragma omp parallel for
    for (int i = 0; i < 1000; i++) b[i] = 1.0 / i;
    printf("%d %g\n", fetestexcept(FE_DIVBYZERO) != 0, b[2]);
}
