// device: 2
// The program protects, reopens and discards parts of its own mapping between loops, and discarded
// pages read as zero.
#include <stdio.h>
#include <sys/mman.h>

#include "hash.h"

static void step(unsigned *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = a[i] * 3 + i + 1;
}

static unsigned long long weigh(const unsigned *a, int n) {
    unsigned long long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += a[i] * (i + 1ull);
    return sum;
}

int main(void) {
    size_t unit = 65536, bytes = 48 * unit;
    int n = (int)(bytes / sizeof(unsigned));
    char *base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) return 1;
    unsigned *a = (unsigned *)base;
    step(a, n);
    if (mprotect(base, bytes, PROT_READ | PROT_WRITE)) return 1;
    printf("a %016llx\n", hash(a, bytes));
    step(a, n);
    if (mprotect(base + 5 * unit, 9 * unit, PROT_NONE)) return 1;
    if (mprotect(base, bytes, PROT_READ)) return 1;
    printf("%016llx\n", weigh(a, n));
    if (mprotect(base, bytes, PROT_READ | PROT_WRITE)) return 1;
    a[n / 5] += 77;
    step(a, n);
    if (madvise(base + 7 * unit, 11 * unit, MADV_DONTNEED)) return 1;
    printf("%016llx\n", weigh(a, n));
    step(a, n);
    if (madvise(base + 30 * unit, 3 * unit, MADV_DONTNEED)) return 1;
    printf("a %016llx\n", hash(a, bytes));
    return munmap(base, bytes) != 0;
}
