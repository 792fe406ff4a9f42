// device: 20
// Serial code, barriers and sums around the parallel loops of one iteration.
#include "sweep.h"
#define R 11
#define FR PF for (int i = 0; i < R; i++)
#define J for (int j = 0; j < n; j++)
static double dot(const double *p, const double *q, int n) {
    double s = 0;
    J s += p[j] * q[j];
    return s;
}
static void axpy(double *p, const double *q, double c, int n) { J p[j] += c * q[j]; }
int main(int argc, char **argv) {
    (void)argv;
    init();
    int n = 70 + argc - 1;
    FR {
        double *p = a + i * n;
        double s = dot(p, p, n);
        J p[j] /= s;
        axpy(p, b, dot(p, b, n), n);
        b[1000 + i] = p[3];
    }
    finish("gs");
    FR {
        double t[70], u[70];
        J t[j] = a[i * n + j];
        for (int s = 0; s < 5; s++) {
            for (int j = 1; j < n - 1; j++) u[j] = t[j - 1] + t[j + 1];
            u[0] = t[0];
            u[n - 1] = t[n - 1];
            J t[j] = u[j];
            if (t[5] > 20) break;
        }
        J b[i * n + j] = t[n - 1 - j];
    }
    finish("jacobi");
    PF for (int i = 0; i < 3; i++) {
        double *m = a + i * 900;
        for (int k = 0; k < 30; k++) m[k * 31] += 900;
        for (int k = 0; k < 30; k++) {
            for (int r = k + 1; r < 30; r++) {
                double f = m[r * 30 + k] / m[k * 31];
                for (int c = k; c < 30; c++) m[r * 30 + c] -= f * m[k * 30 + c];
            }
        }
    }
    finish("lu");
    PF for (int i = 0; i < 3; i++) {
        long *d = o + i * 900;
        for (int k = 0; k < 20; k++)
            for (int r = 0; r < 20; r++)
                for (int c = 0; c < 20; c++)
                    if (d[r * 20 + k] + d[k * 20 + c] < d[r * 20 + c])
                        d[r * 20 + c] = d[r * 20 + k] + d[k * 20 + c];
    }
    finish("floyd");
    FR {
        double *p = a + i * n;
        while (p[0] < 60) {
            J p[j] += 25;
        }
    }
    finish("while");
    FR {
        double *p = a + i * n;
        if (p[0] < 0) {
            J p[j] = -p[j];
        } else
            p[1] = 0;
        J b[i * n + j] = p[1];
    }
    finish("ifphase");
    FR {
        double *p = a + i * n;
        double t = p[0];
        p[0] = p[n - 1];
        p[n - 1] = t;
        J b[i * n + j] = p[j] + t;
        p[0] = 0;
        J o[i * n + j] = t;
    }
    finish("swap");
    FR {
        double *p = a + i * n;
        int k = 0;
        for (int s = 0; s < 6; s++) {
            if (p[s] > 0) {
                p[s] = -1;
                k++;
            }
        }
        J b[i * n + j] = p[j] + k;
        J o[i * n + j] = k;
    }
    finish("serialvals");
    FR {
        int k = x[i]++;
        J b[i * n + j] = k;
        J o[i * n + j] = x[i];
        x[i] += 2;
    }
    finish("rmw");
    FR {
        J {
            if (x[i * n + j] > 0) continue;
            b[i * n + j] = 1;
        }
        if (i & 1) continue;
        J o[i * n + j] = b[i * n + n - 1 - j];
    }
    finish("cont");
    FR {
        int h[16] = {0};
        J h[x[i * n + j] & 15]++;
        J o[i * n + j] = h[j & 15];
    }
    finish("hist");
    FR {
        double t[70];
        J t[j] = a[i * n + j];
        for (int s = 0; s < n; s++)
            for (int j = s & 1; j + 1 < n; j += 2)
                if (t[j] > t[j + 1]) {
                    double u = t[j];
                    t[j] = t[j + 1];
                    t[j + 1] = u;
                }
        J b[i * n + j] = t[j];
    }
    finish("oddeven");
    FR {
        double m = -1e9, s = 0;
        J m = fmax(m, a[i * n + j]);
        J {
            b[i * n + j] = a[i * n + j] - m;
            s += b[i * n + j];
        }
        J b[i * n + j] /= s;
    }
    finish("softmax");
    FR {
        double s = 0;
        J {
            double t = a[i * n + j];
            if (t > 0) s -= t / 3;
        }
        b[i] = s;
        float f = 0;
        J f += a[i * n + j] / 7;
        b[i + R] = f;
    }
    finish("ordered");
    FR {
        double s = 1;
        J {
            s += a[i * n + j] / 3;
            a[i * n + j] = 0;
        }
        b[i] = s;
    }
    finish("ordstore");
    FR {
        double s = 0;
        J for (int k = 0; k < 9; k++) s += a[i * n + j + k] / 3;
        b[i] = s;
    }
    finish("ord2");
    FR {
        double s = 0;
        J {
            double t = 0;
            for (int k = 0; k < 9; k++) t += a[i * n + j + k] / 3;
            s += t;
        }
        b[i] = s;
    }
    finish("ord3");
    FR {
        double t[3];
        J {
            t[0] = a[i * n + j];
            t[1] = j;
            t[2] = 1;
            b[i * n + j] = t[j % 3];
        }
    }
    finish("outerscratch");
    FR {
        J {
            double t[3] = {a[j], j, 1};
            b[i * n + j] = t[j % 3];
        }
        J o[i * n + j] = b[i * n + (j + 1) % n];
    }
    finish("innerscratch");
    FR {
        double t[12][12];
        for (int j = 0; j < 12; j++)
            for (int k = 0; k < 12; k++) t[j][k] = a[i * 144 + j * 12 + k];
        for (int j = 0; j < 12; j++)
            for (int k = 0; k < j; k++) {
                double u = t[j][k];
                t[j][k] = t[k][j];
                t[k][j] = u;
            }
        for (int j = 0; j < 12; j++)
            for (int k = 0; k < 12; k++) b[i * 144 + j * 12 + k] = t[j][k];
    }
    finish("transpose");
    FR {
        for (int j = 0; j < 12; j++) {
            double p = a[i * 144 + j * 12];
            for (int k = 0; k < 12; k++) a[i * 144 + j * 12 + k] -= p;
        }
        b[i] = a[i * 144 + 5];
    }
    finish("colpivot");
    FR for (int j = 0; j < 12; j++) {
        double p = a[i * 144 + j * 12];
        for (int k = 0; k < 12; k++) a[i * 144 + j * 12 + k] -= p;
    }
    finish("gridpivot");
    FR {
        double p = a[i * 144 + 5];
        for (int j = 0; j < 12; j++)
            for (int k = 0; k < 12; k++) a[i * 144 + j * 12 + k] -= p;
    }
    finish("gridpivot2");
    FR {
        if (a[i * n] > 0) J a[i * n + j] = -1;
    }
    finish("gridif");
    FR {
        int k = x[i * n] & 3;
        J x[i * n + j] = k;
    }
    finish("gridk");
#pragma omp parallel for collapse(2)
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 5; k++) {
            double *p = a + (i * 5 + k) * n, f = p[2];
            J p[j] *= f;
        }
    finish("collapsepivot");
    for (int i = 0; i <= R; i++) x[i] = i * i * 3;
    FR {
        for (int k = x[i]; k < x[i + 1]; k++) a[k] *= 2;
        double s = 0;
        for (int k = x[i]; k < x[i + 1]; k++) s += a[k];
        b[i] = s;
    }
    finish("csr");
    FR {
        long s = 0;
        J {
#pragma omp atomic
            o[j] += i;
            s += x[j];
        }
#pragma omp atomic
        o[100] += s;
    }
    finish("atomic");
    {
        long s = 0;
#pragma omp parallel for reduction(+ : s)
        for (int i = 0; i < R; i++) {
            s += i;
            J {
                s += x[i * n + j];
                b[i * n + j] = 1;
            }
            J s += b[i * n + n - 1 - j];
            s++;
        }
        o[0] = s;
        finish("red");
#pragma omp parallel for reduction(+ : s)
        for (int i = 0; i < R; i++) {
            if (i & 1)
                s += 5;
            else
                J s += j;
        }
        o[0] = s;
        finish("red2");
#pragma omp parallel for reduction(+ : s)
        for (int i = 0; i < R; i++)
            for (int j = 0; j < n; j++, s++) b[i * n + j] = 2;
        o[0] = s;
        finish("red3");
        long h[4] = {0};
#pragma omp parallel for reduction(+ : h)
        for (int i = 0; i < R; i++) {
            h[0]++;
            J h[x[i * n + j] & 3]++;
        }
        o[0] = h[0];
        o[1] = h[1];
        finish("redarr");
#pragma omp parallel for reduction(+ : h)
        for (int i = 0; i < R; i++) J {
                long t = 0;
                for (int k = 0; k < 20; k++) t += x[j + k];
                h[j & 3] += t;
            }
        o[0] = h[0];
        o[1] = h[1];
        finish("redarr2");
        int j;
#pragma omp parallel for lastprivate(s, j)
        for (int i = 0; i < R; i++) {
            s = 0;
            for (j = 0; j < n; j++) s += x[i * n + j];
        }
        o[0] = s;
        o[1] = j;
        finish("last");
    }
    FR {
        char *c = (char *)a + i * n * 8;
        J {
            a[i * n + j] = j;
            c[j] = 1;
        }
    }
    finish("pun");
    FR {
        J {
            x[i * 200 + 2 * j] = 1;
            x[i * 200 + j + 70] = 2 + j;
        }
    }
    finish("cross");
    FR {
        for (int j = n - 1; j >= 0; j -= 3) a[i * 100 + j + 3] = a[i * 100 + j];
        for (int j = 0; j < n; j += 2) a[i * 100 + j + 1] = a[i * 100 + j];
    }
    finish("strides");
    FR {
        for (int j = i; j < n; j++)
            for (int k = j; k < j + 10; k++) b[i * 800 + j * 9 + k] = j;
        for (int j = 0; j < 20; j++)
            for (int k = j; k < j + 10; k++) o[i * 800 + j * 8 + k] = j;
    }
    finish("skew");
    FR {
        int k = i * n;
        J { a[k++] = j; }
        double *p = b + i * n;
        J *p++ = j;
        o[i] = k;
    }
    finish("induct");
    FR {
        double *p = i & 1 ? a : b;
        J {
            double *q = j & 1 ? p : p + 1;
            q[i * 100 + j] = j;
        }
    }
    finish("ptrsel");
    FR {
        J {
            int k = j;
            if (j > 30) k = 30;
            b[i * n + k] = j;
        }
    }
    finish("clamp");
    FR {
        int f = 0;
        J if (x[i * n + j] > 450) f = 1;
        o[i] = f;
        J if (x[i * n + j] > 300) b[i] = j;
    }
    finish("flag");
}
