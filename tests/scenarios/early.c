/* Says whether a driver was loaded before the first loop, and then gives a GPU much to gain. */
#include <errno.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { N = 20000 };
static unsigned a[N];

int main(void) {
    char line[4096];
    int loaded = 0;
    if (errno) return 1; /* C starts a program with none */
    sleep(1);
    FILE *maps = fopen("/proc/self/maps", "r");
    while (maps && fgets(line, sizeof line, maps)) loaded |= strstr(line, "libOpenCL") != NULL;
    if (maps) fclose(maps);
    for (double start = omp_get_wtime(); omp_get_wtime() - start < 0.5;) {
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            for (int k = 0; k < 400; k++) a[i] = a[i] * a[i] + (a[i] >> 7) + i;
    }
    printf("%s\n", loaded ? "early" : "late");
    return a[0] != 0;
}
