// device: 1
// A mapping that a loop wrote is unmapped unread, and the next mapping at that address holds only
// its own data.
#include <stdio.h>
#include <sys/mman.h>

static unsigned long long churn(unsigned *a, int n, int round) {
    unsigned long long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        sum += a[i] * (i + 1ull);
        a[i] = round * 1000 + i;
    }
    return sum;
}

int main(void) {
    int n = 700001;
    size_t bytes = n * sizeof(unsigned);
    unsigned *a = NULL;
    for (int round = 0; round < 6; round++) {
        a = mmap(a, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (a == MAP_FAILED) return 1;
        if (round % 3 == 1) a[n / 2] = round;
        if (round % 3 == 2)
            for (int i = 0; i < n; i++) a[i] = i % (round + 9);
        printf("%016llx\n", churn(a, n, round));
        printf("%016llx\n", churn(a, n, round + 50));
        if (munmap(a, bytes)) return 1;
    }
    return 0;
}
