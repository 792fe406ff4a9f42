/* A library for callers that yokecc did not build. */
void gather(double *out, const double *table, const int *index, int n);

void gather(double *out, const double *table, const int *index, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i] = 2 * table[index[i]];
}
