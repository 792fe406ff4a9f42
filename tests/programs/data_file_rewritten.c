// device: 1
// A loop sees a file's new bytes through a read-only mapping of it.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
enum { N = 4 << 20 };
int main(void) {
    int file = fileno(tmpfile());
    if (ftruncate(file, N)) return 1;
    const char *m = mmap(NULL, N, PROT_READ, MAP_PRIVATE, file, 0);
    for (int round = 0; round < 2; round++) {
        long sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < N; i++) sum += m[i];
        printf("%ld\n", sum);
        if (pwrite(file, "hello", 5, N / 2) != 5) return 1;
    }
}
