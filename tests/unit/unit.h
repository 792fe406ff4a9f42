/* cmocka, and seeded random numbers. */
#ifndef YOKE_TESTS_UNIT_H
#define YOKE_TESTS_UNIT_H

#include "util/base.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The same sequence in every run. Both ends are included. */
static inline int between(int lo, int hi) {
    static unsigned short seed[3] = {1, 2, 3};
    return lo + (int)(nrand48(seed) % MAX(hi - lo + 1, 1));
}

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN(...)                                                                                   \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
#define CASE cmocka_unit_test

#endif
