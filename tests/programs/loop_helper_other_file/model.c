#include "model.h"

int model_gain = 1;

static int weight(int i) { return i % 3 + 10; }

int model_value(int i) { return model_gain * (i % 1001) * weight(i); }

long model_total(const int *a, int n) {
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) total += (long)a[i] * model_value(i);
    return total;
}
