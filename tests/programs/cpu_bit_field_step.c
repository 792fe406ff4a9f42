// device: 0
// gcc promotes the value of an unsigned bit-field's ++ to int.
#include <stdio.h>
static struct {
    unsigned a : 3;
} f[100];
static long out[100];
int main(void) {
#pragma omp parallel for
    for (int i = 0; i < 100; i++) out[i] = f[i].a++ - 5;
    printf("%ld\n", out[1]);
}
