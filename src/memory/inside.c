#include "memory/inside.h"

#include "memory/os.h"
#include "util/openmp.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

_Thread_local int inside;
_Atomic uint64_t handled_signals;
atomic_int own_threads;
atomic_bool program_has_threads, program_has_locals;

static _Thread_local struct {
    uint64_t mask;
    bool masked;
    int error;
} outside;

bool program_is_alone(int own_levels) {
    return !program_has_threads && (!omp_get_active_level || omp_get_active_level() <= own_levels);
}

void inside_enter(void) {
    if (inside) {
        inside++;
        return;
    }
    uint64_t signals = atomic_load_explicit(&handled_signals, memory_order_relaxed), mask = 0;
    if (signals) OS(rt_sigprocmask, SIG_BLOCK, (long)&signals, (long)&mask, sizeof mask);
    inside = 1;
    outside = (typeof(outside)){mask, signals != 0, errno};
}

void inside_leave(void) {
    typeof(outside) saved = outside;
    if (--inside) return;
    errno = saved.error;
    if (saved.masked) OS(rt_sigprocmask, SIG_SETMASK, (long)&saved.mask, 0, sizeof saved.mask);
}

_Atomic uintptr_t lowest_watched = UINTPTR_MAX;

void watch_from(uintptr_t address) {
    for (uintptr_t lowest = lowest_watched;
         address < lowest && !atomic_compare_exchange_weak(&lowest_watched, &lowest, address);) {
    }
}

/* The heap has a free list for each size class, four to a doubling, and grows from one reservation.
 */
enum { CLASSES = 4 * 40, RETURNED_SIZE = 32 << 20 };

struct header {
    char *start;
    size_t class;
};

struct range private_heap;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *free_lists[CLASSES];
static uintptr_t next, opened;

bool private_start(void) {
    for (size_t size = (size_t)1 << 39; !next && size >= 512 * MIB; size /= 2) {
        next = opened = os_map(size, PAGE, 0, PROT_NONE);
        if (next) private_heap = (struct range){next, next + size};
    }
    if (next) watch_from(private_heap.lo);
    return next;
}

void private_lock(bool locked) { (locked ? pthread_mutex_lock : pthread_mutex_unlock)(&lock); }

static size_t class_size(size_t class) { return (4 + class % 4) << (class / 4 + 4); }

static char *carve(size_t size) {
    if (size > private_heap.hi - next) return NULL;
    struct range more = {opened, MIN(round_up(next + size, 4 * MIB), private_heap.hi)};
    if (!range_empty(more) && !os_range(SYS_mprotect, more, PROT_READ | PROT_WRITE)) return NULL;
    opened = MAX(opened, more.hi);
    next += size;
    return (char *)(next - size);
}

void *private_allocate(size_t size, size_t alignment) {
    alignment = MAX(alignment, sizeof(struct header));
    if (size > range_size(private_heap) || alignment > range_size(private_heap)) return NULL;
    size_t class = 4 * (size_t)MAX(57 - __builtin_clzl(size + alignment), 0);
    while (class_size(class) < size + alignment) class ++;
    private_lock(true);
    char *start = free_lists[class];
    if (start)
        free_lists[class] = *(void **)start;
    else
        start = carve(class_size(class));
    private_lock(false);
    if (!start) return NULL;
    struct header *memory = (struct header *)round_up((uintptr_t)start + 1, alignment);
    memory[-1] = (struct header){start, class};
    return memory;
}

size_t private_size(const void *memory) {
    struct header header = ((const struct header *)memory)[-1];
    return class_size(header.class) - (size_t)((const char *)memory - header.start);
}

void private_free(void *memory) {
    struct header header = ((struct header *)memory)[-1];
    if (class_size(header.class) >= RETURNED_SIZE)
        os_range(SYS_madvise, pages_within(range_of(header.start, class_size(header.class))),
                 MADV_DONTNEED);
    private_lock(true);
    *(void **)header.start = free_lists[header.class];
    free_lists[header.class] = header.start;
    private_lock(false);
}
