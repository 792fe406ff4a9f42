// device: 2
// Arrays that loops have just written go straight to fwrite and fputs.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

int main(void) {
    int n = 300007, len = 1100003;
    double *a = malloc(n * sizeof *a), *back = malloc(n * sizeof *back);
    char *text = malloc((len + 1) * sizeof *text), *line = malloc((len + 1) * sizeof *line);
    FILE *f = tmpfile();
    if (!f) return 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] = i * 0.75;
    printf("%zu\n", fwrite(a, sizeof *a, n, f));
#pragma omp parallel for
    for (int i = 0; i <= len; i++) text[i] = i == len ? 0 : 'a' + i % 23;
    printf("%d\n", fputs(text, f) >= 0);
    rewind(f);
    if (fread(back, sizeof *back, n, f) != (size_t)n || !fgets(line, len + 1, f)) return 1;
    fclose(f);
    printf("back %016llx\n", hash(back, n * sizeof *back));
    printf("line %016llx\n", hash(line, (len + 1) * sizeof *line));
    free(a), free(back), free(text), free(line);
    return 0;
}
