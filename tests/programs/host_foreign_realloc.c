// device: 1
// Memory from strdup, getline and realloc(NULL) is used by a loop, resized and freed, and an
// overflowing calloc fails.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"

static void rotate(char *s, int n, int k) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) s[i] = (char)('a' + (s[i] + k + i % 23) % 26);
}

int main(void) {
    int n = 1200007;
    char *text = realloc(NULL, n + 1);
    memset(text, 'a', n);
    text[n] = 0;
    rotate(text, n, 1);
    char *copy = strdup(text), *tail = strdup(text + n - 40);
    rotate(copy, n, 2);
    copy = realloc(copy, 3 * n);
    tail = realloc(tail, n);
    memset(tail + 40, 'q', n - 40);
    rotate(tail, n, 3);
    printf("copy %016llx\n", hash(copy, n + 1));
    printf("tail %016llx\n", hash(tail, n));

    FILE *f = tmpfile();
    if (!f || fprintf(f, "%.400009s\n%s\n", copy, text) < 0) return 1;
    rewind(f);
    char *line = NULL;
    size_t room = 0;
    ssize_t got;
    /* the second line is longer, so getline itself grows what the loop wrote */
    while ((got = getline(&line, &room, f)) > 0) {
        printf("%zd %016llx\n", got, hash(line, got));
        rotate(line, (int)got, 4);
    }
    fclose(f);
    line = realloc(line, 1000);
    printf("line %016llx\n", hash(line, 1000));

    /* the product wraps to 4 MiB */
    volatile size_t count = SIZE_MAX / 4 + 1 + (1 << 20);
    void *volatile huge = calloc(count, 4);
    printf("refused: %d\n", huge == NULL);
    free(huge), free(line), free(tail), free(copy), free(text);
    return 0;
}
