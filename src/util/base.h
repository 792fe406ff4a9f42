/* What every file needs: fixed-width types, growable arrays, and fatal errors. */
#ifndef YOKE_UTIL_BASE_H
#define YOKE_UTIL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Prints "yoke: message" and ends the process with status 1, without running exit handlers. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

/* Returns `memory`, or stops the process if an allocation gave NULL. */
void *checked(void *memory);

bool starts_with(const char *text, const char *start);

/* Seconds on the monotonic clock. */
double now(void);

#define typeof __typeof__
#define STBDS_REALLOC(context, memory, size) checked(realloc(memory, size))
#define STBDS_FREE(context, memory) free(memory)
#include <stb/stb_ds.h>

/* The length of an stb_ds array as an int, and a loop over pointers to its items. */
#define LENGTH(array) ((int)arrlen(array))
#define EACH(item, array)                                                                          \
    for (__auto_type item = (array); item && item < (array) + arrlen(array); item++)
#define CLEAR(array) ((array) ? (void)(stbds_header(array)->length = 0) : (void)0)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* `unit` is a power of two. */
static inline uintptr_t round_down(uintptr_t value, uintptr_t unit) { return value & ~(unit - 1); }
static inline uintptr_t round_up(uintptr_t value, uintptr_t unit) {
    return round_down(value + unit - 1, unit);
}

#endif
