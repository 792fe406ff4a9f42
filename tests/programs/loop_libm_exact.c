// device: 1
// The exact parts of libm give the host's bits, also for zeros, halves and infinities.
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>

#include "hash.h"

enum { N = 4001 };

int main(void) {
    static double out[N][12];
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double x = i ? (i - 2000) / 8.0 : -INFINITY, y = i ? x : 1, *to = out[i], sine, cosine;
        to[0] = modf(x, &to[1]);
        to[2] = round(x) + rint(x) * 1000;
        to[3] = fmod(y, 0.7);
        to[4] = remainder(y, 3);
        to[5] = ldexp(x, i % 9 - 4);
        to[6] = (double)lround(y) + isinf(x) + isfinite(x) + isnan(x);
        to[7] = fdim(x, 3) + copysign(2, x);
        to[8] = nextafterf((float)y, 0);
        to[9] = fma(y, 0.1, -y / 10);
        to[10] = __builtin_popcount(i) + 100 * __builtin_clz(i + 1) + 10000 * __builtin_ctzl(i + 1);
        sincos(y, &sine, &cosine);
        to[11] = fabs(sine * sine + cosine * cosine - 1) < 1e-14;
    }
    printf("%016llx\n", hash(out, sizeof out));
    return 0;
}
