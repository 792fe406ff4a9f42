// device: 20
// Inner loops that do and do not carry dependences, through memory and through variables.
#include "sweep.h"
#define R 37
#define C 300
#define FR PF for (int i = 0; i < R; i++)
int main(int argc, char **argv) {
    (void)argv;
    init();
    int n = C + argc - 1;
    FR for (int j = 0; j < n; j++) {
        if (j % 5 == 4) j++;
        a[i * 400 + j] += j;
    }
    finish("modcounter");
    FR {
        int m = n;
        for (int j = 0; j < m; j++) {
            a[i * 400 + j] = j;
            if (j % 3 == 0) m--;
        }
    }
    finish("modbound");
    FR {
        x[i * 400 + 50] = 300;
        for (int j = 0; j < x[i * 400 + 50]; j++) x[i * 400 + j] = 100;
    }
    finish("membound");
    FR {
        int k = 0;
        for (int j = 0; j < n; j++)
            if (x[i * n + j] > 0) b[i * n + k++] = j;
        o[i] = k;
    }
    finish("compact");
    FR {
        double s = 0;
        for (int j = 0; j < n; j++) {
            s += a[i * n + j];
            b[i * n + j] = s;
        }
    }
    finish("scan");
    FR {
        int last = -1;
        for (int j = 0; j < n; j++)
            if (x[i * n + j] > 400) last = j;
        o[i] = last;
    }
    finish("last");
    FR {
        int j;
        for (j = 0; j < n; j += 7) a[i * n + j] = 1;
        o[i] = j;
    }
    finish("exitval");
    FR for (int j = 0; j < n; j++) o[i * 16 + (x[i * n + j] & 15)] += j;
    finish("hist");
    FR for (int j = 0; j < n; j++) a[i * n + j / 2] = b[j] + j;
    finish("half");
    FR for (int j = 0; j < n; j++) {
        double t = a[i * n + j];
        a[i * n + j] = a[i * n + n - 1 - j] + 1;
        a[i * n + n - 1 - j] = t;
    }
    finish("rev");
    FR {
        double p = a[i * n + 5];
        for (int j = 0; j < n; j++) a[i * n + j] /= p;
    }
    finish("pivot");
    FR {
        double p = a[i * n + 5];
#pragma omp simd
        for (int j = 0; j < n; j++) a[i * n + j] /= p;
    }
    finish("pivotsimd");
    FR {
#pragma omp simd safelen(8)
        for (int j = 8; j < n; j++) a[i * n + j] += a[i * n + j - 8];
    }
    finish("safelen");
    FR {
        int k = 0;
#pragma omp simd linear(k : 1)
        for (int j = 0; j < n; j++) {
            a[i * n + k] = j;
            k++;
        }
    }
    finish("linear");
    FR {
        double t = 0;
#pragma omp simd lastprivate(t)
        for (int j = 0; j < n; j++) {
            t = a[i * n + j];
            b[i * n + j] = t;
        }
        o[i] = t;
    }
    finish("simdlast");
    FR {
        double *p = a + i * n;
#pragma omp simd
        for (int j = 0; j < n; j++) {
            double t[2] = {j, 1};
            p[j] = t[j & 1];
        }
    }
    finish("simdpriv");
    FR for (int j = 0; j < n; j++) for (int k = 0; k < 20; k++) o[i * 400 + j + k] += x[j] * k;
    finish("conv");
    FR for (unsigned char j = 250; j != 10; j++) a[i * n + j] = j;
    finish("wrap");
    FR for (size_t j = n; j-- > 0;) a[i * n + j] = j;
    finish("down");
    FR for (unsigned j = n - 1; j < (unsigned)n; j--) a[i * n + j] = j;
    finish("udown");
    FR {
        float m = -1e9;
        for (int j = 0; j < n; j++) {
            if (a[i * n + j] * .1 > m) m = a[i * n + j] * .1;
        }
        b[i] = m;
    }
    finish("fmaxd");
    FR {
        int s = 0;
        for (int j = 0; j < n; j++) s += a[i * n + j];
        o[i] = s;
    }
    finish("intsum");
    FR {
        _Bool s = 0;
        for (int j = 0; j < n; j++) s += x[i * n + j] > 490;
        o[i] = s;
    }
    finish("boolsum");
    FR {
        int s = 0;
        for (int j = 0; j < n; j++) s = x[i * n + j] - s;
        o[i] = s;
    }
    finish("altsum");
    FR {
        int m = 0;
        for (int j = 0; j < n; j++) {
            unsigned u = x[i * n + j];
            if (u > (unsigned)m) m = u;
        }
        o[i] = m;
    }
    finish("umax");
    FR {
        unsigned char m = 0;
        for (int j = 0; j < n; j++) {
            if (x[i * n + j] > m) m = x[i * n + j];
        }
        o[i] = m;
    }
    finish("narrowmax");
    FR {
        int m = 0;
        for (int j = 0; j < n; j++) {
            if (a[i * n + j] > m) m = a[i * n + j];
        }
        o[i] = m;
    }
    finish("truncmax");
    FR {
        double m = 0;
        for (int j = 0; j < n; j++) {
            double v = x[i * n + j] > 495 ? NAN : a[i * n + j];
            m = m > v ? m : v;
        }
        b[i] = m;
    }
    finish("nanmax");
    FR {
        int k = 5;
        for (int j = 0; j < n; j++) {
            a[i * 400 + k] = j;
            k = j + 6;
        }
    }
    finish("prev");
    FI {
        int k = i;
        if (x[i] > 0) {
            k = i + 2000;
            if (x[i] > 100) k += 5000;
        }
        b[i] = a[k];
        a[k + 10000] = 1;
    }
    finish("merge");
    FI {
        int k = i - 3;
        if (k < 0) k += N;
        int l = i + 3;
        l = l >= N ? N - 1 : l;
        b[i] = a[k] + a[l] + a[abs(i - 500)] + a[(i ^ 5) | 64] + a[(i - 500) % 7 + 7] +
               a[((i - 500) >> 2) + 200] + a[(i - 500) / -3 + 300] +
               a[(unsigned short)(i - 9) / 2] + a[~i + N];
    }
    finish("idx");
    FI {
        a[i] = 1;
        if (i % 3 == 0) continue;
        b[i] = 2;
    }
    finish("cont");
    FR for (int j = 0; j < n; j++) {
        if (j == i + 20) break;
        a[i * n + j] = 0;
    }
    finish("brk");
    FR for (int j = 0; j < n; j++) {
        a[i * n + j] = 0;
        if (j == i + 20) break;
    }
    finish("brk2");
    FR {
        for (int j = 0; j < 4; j++) {
            a[i * 8 + j] = j;
            b[i * 8 + j] = a[i * 8 + j + 1];
        }
    }
    finish("covered");
    FI {
        b[i] = a[i];
        a[i] = 3;
        b[i] += a[i];
    }
    finish("cov2");
    FR {
        for (int j = 0; j < n; j++) {
            if (j >= 100) {
                a[i * n + j] = 0;
            } else
                b[i * n + j] = a[i * n + j];
        }
    }
    finish("guard");
    FR {
        for (double t = 0; t < 30; t += .5) a[i * n + (int)t] += t;
        for (int j = 0; j < b[i] * 10; j++) o[i * n + j]++;
    }
    finish("fcount");
    FR {
        for (int s = 1; s < 256; s *= 2)
            for (int j = 0; j < 256; j += 2 * s) a[i * n + j] += a[i * n + j + s];
    }
    finish("tree");
    FR {
        double *p = a + i * n, *e = p + n;
        for (; p + 1 < e; p++) p[1] += *p;
    }
    finish("ptr");
    FR {
        o[i] = 0;
        for (int j = 0; j < n; j++) o[i] += x[i * n + j];
        for (int j = 0; j < n; j++) b[i * n + j] = o[i];
        o[i]++;
    }
    finish("memsum");
    FR {
        for (int j = 0, k = n - 1; j < k; j++, k--) a[i * n + j] = a[i * n + k];
    }
    finish("two");
    FR {
        int st = 1;
        for (int j = 0; j < n; j += st) {
            a[i * n + j] = 7;
            st = 1 + (j & 3);
        }
    }
    finish("varstep");
}
