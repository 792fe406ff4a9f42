// device: 2
// Guarded a[i-1] and a[i+1] never reach the inaccessible pages on either side of the array.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hash.h"

int main(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = 301 * page;
    char *block = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED || mprotect(block + page, bytes, PROT_READ | PROT_WRITE)) return 1;
    int *a = (int *)(block + page), n = (int)(bytes / sizeof *a);
    int *b = malloc(n * sizeof *b);
    for (int i = 0; i < n; i++) a[i] = i * 7 % 1013;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int left = i > 0 ? a[i - 1] : -1;
        if (i + 1 < n) left += 3 * a[i + 1];
        b[i] = left;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i == 0 ? 0 : b[i] - b[i - 1];
    printf("a %016llx\n", hash(a, n * sizeof *a));
    printf("b %016llx\n", hash(b, n * sizeof *b));
    munmap(block, bytes + 2 * page);
    free(b);
    return 0;
}
