/* Programs that a device cannot help, to time under cc and yokecc.
 *
 *   overhead loops|team|malloc|large|write|fwrite */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How the threads share cache lines must not depend on the linker. */
static _Alignas(64) double a[100];

static void loops(void) {
    for (int k = 0; k < 300000; k++) {
#pragma omp parallel for
        for (int i = 0; i < 100; i++) a[i] += k;
    }
}

static void team(void) {
#pragma omp parallel
    for (int k = 0; k < 1000000; k++) {
#pragma omp for
        for (int i = 0; i < 100; i++) a[i] += k;
    }
}

static void allocate(int rounds, size_t least, size_t touched) {
    char *live[64] = {0};
    for (int k = 0; k < rounds; k++) {
        free(live[k % 64]);
        live[k % 64] = malloc(least + (size_t)k % 37 * 8);
        memset(live[k % 64], k, touched);
        a[0] += live[k % 64][0];
    }
    for (int k = 0; k < 64; k++) free(live[k]);
}

static void output(int buffered) {
    FILE *file = fopen("/dev/null", "w");
    for (int k = 0; file && k < (buffered ? 20000000 : 2000000); k++)
        a[0] +=
            (double)(buffered ? fwrite(a + 1, 8, 1, file) : (size_t)write(fileno(file), a + 1, 8));
    if (file) fclose(file);
}

int main(int argc, char **argv) {
    const char *kind = argc > 1 ? argv[1] : "";
    if (!strcmp(kind, "loops")) loops();
    if (!strcmp(kind, "team")) team();
    if (!strcmp(kind, "malloc")) allocate(30000000, 16, 16);
    if (!strcmp(kind, "large")) allocate(100000, 200000, 200000);
    if (strstr(kind, "write")) output(kind[0] == 'f');
    printf("%g\n", a[0]);
    return 0;
}
