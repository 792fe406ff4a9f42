// device: 2
// A loop's output is written and partly overwritten through syscall() rather than the usual
// wrappers.
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "hash.h"

static void step(unsigned *a, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = a[i] * 11 + i;
}

int main(void) {
    int n = 500009, chars = 2000003;
    size_t bytes = n * sizeof(unsigned);
    unsigned *a = calloc(n, sizeof *a);
    char *text = malloc(chars);
    FILE *f = tmpfile();
    if (!f) return 1;
#pragma omp parallel for
    for (int i = 0; i < chars; i++) text[i] = i % 50 == 49 ? '\n' : (char)('a' + (i + i / 50) % 26);
    if (syscall(SYS_write, 1L, text + 1000000, 150L) != 150) return 1;
    step(a, n);
    printf("%ld\n", syscall(SYS_write, (long)fileno(f), a, bytes));
    step(a, n);
    printf("%ld\n", syscall(SYS_pread64, (long)fileno(f), a + 1001, bytes / 2, 4000L));
    step(a, n);
    printf("a %016llx\n", hash(a, bytes));
    fclose(f);
    free(a), free(text);
    return 0;
}
