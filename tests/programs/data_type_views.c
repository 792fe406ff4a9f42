// device: 3
// One allocation is written as words, then as bytes from an odd offset, then read as words.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007;
    uint32_t *words = malloc(n * sizeof *words);
    unsigned char *bytes = (unsigned char *)words;
#pragma omp parallel for
    for (int i = 0; i < n; i++) words[i] = i * 2654435761u;
#pragma omp parallel for
    for (int i = 3; i < 4 * n - 6; i++) bytes[i] = (unsigned char)(bytes[i] / 2 + i % 3);
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += (uint64_t)words[i] * (i % 1000);
    printf("%llu\n", (unsigned long long)sum);
    printf("words %016llx\n", hash(words, n * sizeof *words));
    free(words);
    return 0;
}
