/* System calls that bypass libc, and so Yoke's own wrappers and the program's. */
#ifndef YOKE_MEMORY_OS_H
#define YOKE_MEMORY_OS_H

#include "util/range_map.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#define PAGE ((size_t)4096)
#define HUGE_PAGE (2 * MIB)

/* Returns a negated errno on failure. */
static inline long os_call(long number, const long arguments[6]) {
    register long r10 __asm__("r10") = arguments[3], r8 __asm__("r8") = arguments[4],
                      r9 __asm__("r9") = arguments[5];
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(r10), "r"(r8),
                       "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}
#define OS(name, ...) os_call(SYS_##name, (const long[6]){__VA_ARGS__})

/* For calls that take a range and one number. */
static inline bool os_range(long number, struct range range, long argument) {
    return os_call(number, (const long[6]){(long)range.lo, (long)range_size(range), argument}) == 0;
}

static inline struct range pages_around(struct range r) {
    return (struct range){round_down(r.lo, PAGE), round_up(MIN(r.hi, -PAGE), PAGE)};
}
static inline struct range pages_within(struct range r) {
    return (struct range){round_up(r.lo, PAGE), round_down(r.hi, PAGE)};
}

/* Anonymous memory that starts `skew` bytes after a multiple of `alignment`. 0 on failure. */
uintptr_t os_map(size_t size, size_t alignment, size_t skew, int protection);
/* Copies from memory that may not be readable. Returns whether it all was. */
bool os_read(void *to, struct range from);
/* Moves pages away, writable, and leaves their place as protected as it was. 0 on failure, which
 * a range that spans two mappings may cause. */
uintptr_t os_move_aside(struct range pages);
bool os_move_back(uintptr_t aside, struct range pages, int protection);

#endif
