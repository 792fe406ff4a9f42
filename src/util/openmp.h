/* The program's OpenMP runtime. These are null in a program that has none. libgomp.a gives those
 * that set or get limits only to a program that calls one of them. */
#ifndef YOKE_UTIL_OPENMP_H
#define YOKE_UTIL_OPENMP_H

int omp_get_level(void) __attribute__((weak));
int omp_get_active_level(void) __attribute__((weak));
int omp_get_max_active_levels(void) __attribute__((weak));
int omp_get_num_procs(void) __attribute__((weak));
int omp_get_num_threads(void) __attribute__((weak));
int omp_get_max_threads(void) __attribute__((weak));
int omp_get_thread_limit(void) __attribute__((weak));
int omp_get_thread_num(void) __attribute__((weak));
void omp_set_num_threads(int) __attribute__((weak));

#endif
