/* A thread is "inside" while it runs the runtime's code or a driver's. It then allocates from a
 * private heap, passes through Yoke's wrappers of libc, and takes none of the program's signals.
 * That is what lets a page fault call a driver even if it interrupted malloc. */
#ifndef YOKE_MEMORY_INSIDE_H
#define YOKE_MEMORY_INSIDE_H

#include "util/range_map.h"

#include <stdatomic.h>

extern _Thread_local int inside;
/* Bit N - 1 is set once the program has had a handler for signal N. */
extern _Atomic uint64_t handled_signals;
/* Threads that the runtime and drivers have, and whether the program made any beside OpenMP's. */
extern atomic_int own_threads;
extern atomic_bool program_has_threads;
/* Whether no other thread of the program runs, apart from this many levels of this one's teams. */
bool program_is_alone(int own_levels);
/* Whether the program may keep data for each thread. */
extern atomic_bool program_has_locals;

/* These nest. Leaving restores errno. */
void inside_enter(void);
void inside_leave(void);

/* No allocation below this is Yoke's own or watched by it, which spares `free` any other test. */
extern _Atomic uintptr_t lowest_watched;
void watch_from(uintptr_t address);

/* Where the private heap is. Empty until it starts. */
extern struct range private_heap;
bool private_start(void);
void *private_allocate(size_t size, size_t alignment);
void private_free(void *memory);
size_t private_size(const void *memory);
/* For fork. */
void private_lock(bool locked);

#endif
