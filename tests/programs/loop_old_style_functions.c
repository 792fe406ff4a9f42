// device: 1
// A helper with no prototype gets promoted arguments, and narrows them again.
#include <stdio.h>

#include "hash.h"

#ifdef __clang__
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#endif

/* clang-format off */
static float squash(x, times) float x; char times; { return x / (1 + x) * times; }
/* clang-format on */

int main(void) {
    static float out[50000];
#pragma omp parallel for
    for (int i = 0; i < 50000; i++) out[i] = squash(i * 0.1, i % 100);
    printf("%016llx\n", hash(out, sizeof out));
    return 0;
}
