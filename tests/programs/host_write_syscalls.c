// device: 1
// An array that a loop has just written is handed to write, pwrite and writev.
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "hash.h"

static void fill(int *a, int n, int k) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i * k + 1;
}

int main(void) {
    int n = 270007;
    size_t bytes = n * sizeof(int);
    int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
    int *back = malloc(4 * n * sizeof *back);
    char path[] = "/tmp/arrayXXXXXX";
    int fd = mkstemp(path);
    if (fd < 0 || unlink(path)) return 1;
    fill(a, n, 3);
    printf("%zd\n", write(fd, a, bytes));
    fill(a, n, 5);
    fill(b, n, 7);
    struct iovec parts[] = {{b, bytes}, {a + 100, bytes - 400}, {a, 400}};
    printf("%zd\n", writev(fd, parts, 3));
    fill(a, n, 11);
    printf("%zd\n", pwrite(fd, a, bytes, 3 * bytes));
    if (pread(fd, back, 4 * bytes, 0) != (ssize_t)(4 * bytes)) return 1;
    close(fd);
    printf("back %016llx\n", hash(back, 4 * n * sizeof *back));
    free(a), free(b), free(back);
    return 0;
}
