// device: 2
// Large heap arrays that loops have used become the buffers of an input stream and of stdout, which
// is flushed at exit.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void fill(unsigned char *b, int n, int k) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) b[i] = (unsigned char)(i * k + i / 251);
}

static unsigned long long weigh(const unsigned char *b, int n) {
    unsigned long long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += b[i] * (i + 1ull);
    return sum;
}

int main(void) {
    int n = 3000017, c;
    unsigned char *in = malloc(n), *out = malloc(n), *data = malloc(n);
    fill(in, n, 3);
    fill(out, n, 5);
    fill(data, n, 7);
    unsigned long long before = weigh(in, n) ^ weigh(out, n), h = 0;
    if (setvbuf(stdout, (char *)out, _IOFBF, n)) return 1;
    printf("%016llx\n", before);

    FILE *f = tmpfile();
    if (!f || setvbuf(f, (char *)in, _IOFBF, n)) return 1;
    /* the file is written past the stream, so the first use of the buffer is to read into it */
    if (pwrite(fileno(f), data, n, 0) != n) return 1;
    while ((c = getc(f)) != EOF) h = h * 31 + c;
    printf("%016llx %d\n", h, ferror(f));
    fclose(f);

    fill(in, n, 11);
    printf("%016llx\n", weigh(in, n));
    free(in), free(data);
    return 0;
}
