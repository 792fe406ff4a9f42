/* FNV-1a, with which a test program prints a whole array in one line. */
#include <stddef.h>

static inline unsigned long long hash(const void *start, size_t size) {
    const unsigned char *bytes = start;
    unsigned long long sum = 14695981039346656037ull;
    for (size_t i = 0; i < size; i++) sum = (sum ^ bytes[i]) * 1099511628211ull;
    return sum;
}
