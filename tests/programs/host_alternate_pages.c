// device: 2
// Between loops the host writes every other page of an array that spans more than 65536 pages.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    enum { PAGES = 67001, WORDS = 1024 };
    unsigned *a = malloc((size_t)PAGES * WORDS * sizeof *a);
    unsigned long long seen = 0, sum = 0;
    if (!a) return 1;
#pragma omp parallel for
    for (int p = 0; p < PAGES; p++)
        for (int w = 0; w < 8; w++) a[p * WORDS + w] = p * 2654435761u + w;
    for (int p = 0; p < PAGES; p += 2) {
        seen = seen * 31 + a[p * WORDS + p % 8];
        a[p * WORDS + p % 7] += p + 1;
    }
#pragma omp parallel for reduction(+ : sum)
    for (int p = 0; p < PAGES; p++)
        for (int w = 0; w < 8; w++) sum += a[p * WORDS + w] * (8ull * p + w + 1);
    printf("%016llx %016llx\n", seen, sum);
    free(a);
    return 0;
}
