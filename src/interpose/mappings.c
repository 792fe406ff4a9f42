/* The program's own changes to its address space. */
#include "interpose/interpose.h"
#include "memory/extent.h"
#include "memory/os.h"

#include <dlfcn.h>
#include <fcntl.h>

static struct range pages_of(const void *start, size_t size) {
    return pages_around(range_of(start, size));
}

/* A call with a misaligned address fails, and must lose nothing. */
static void release(const void *start, size_t size, enum release how) {
    if (!inside && (uintptr_t)start % PAGE == 0) memory_release(pages_of(start, size), how);
}

WRAP(void *, mmap, void *start, size_t size, int protection, int flags, int file, off_t offset) {
    if (flags & MAP_FIXED) release(start, size, RELEASE_KEEP);
    start = NEXT(mmap)(start, size, protection, flags, file, offset);
    if (start == MAP_FAILED || inside || !allocator_in_force()) return start;
    bool plain = (flags & MAP_TYPE) == MAP_PRIVATE &&
                 !(flags & (MAP_HUGETLB | MAP_GROWSDOWN | MAP_STACK | MAP_LOCKED));
    /* Writes to a file show through a private mapping of it. */
    plain = plain && (flags & MAP_ANONYMOUS || (OS(fcntl, file, F_GETFL) & O_ACCMODE) == O_RDONLY);
    extent_set(pages_of(start, size), EXTENT_MAPPING | (plain ? 0 : EXTENT_FOREIGN));
    extent_protected(pages_of(start, size), protection);
    return start;
}
EXPORT(mmap64, mmap);

WRAP(int, munmap, void *start, size_t size) {
    release(start, size, RELEASE_DISCARD);
    if (!inside && (uintptr_t)start % PAGE == 0 && allocator_in_force())
        extent_set(pages_of(start, size), 0);
    return NEXT(munmap)(start, size);
}

WRAP(int, mprotect, void *start, size_t size, int protection) {
    release(start, size, RELEASE_KEEP);
    int result = NEXT(mprotect)(start, size, protection);
    if (!result && !inside && allocator_in_force())
        extent_protected(pages_of(start, size), protection);
    return result;
}

WRAP(int, pkey_mprotect, void *start, size_t size, int protection, int key) {
    if (!inside) memory_become_eager();
    return NEXT(pkey_mprotect)(start, size, protection, key);
}

WRAP(int, madvise, void *start, size_t size, int advice) {
    bool harmless = advice <= MADV_WILLNEED || (advice >= MADV_HUGEPAGE && advice <= MADV_DODUMP);
    if (!harmless) release(start, size, RELEASE_KEEP);
    return NEXT(madvise)(start, size, advice);
}

WRAP(void *, mremap, void *start, size_t size, size_t new_size, int flags, void *target) {
    release(start, size, RELEASE_KEEP);
    if (flags & MREMAP_FIXED) release(target, new_size, RELEASE_KEEP);
    void *moved = NEXT(mremap)(start, size, new_size, flags, target);
    if (moved == MAP_FAILED || inside || !allocator_in_force()) return moved;
    unsigned kind = extent_registered((uintptr_t)start).value;
    if (!(flags & MREMAP_DONTUNMAP)) extent_set(pages_of(start, size), 0);
    extent_set(pages_of(moved, new_size), kind & EXTENT_MAPPING ? kind : 0);
    return moved;
}

bool mapping_syscall(long number, const long *a, long *result) {
    switch (number) {
    case SYS_mmap:
        *result =
            (long)wrap_mmap((void *)a[0], (size_t)a[1], (int)a[2], (int)a[3], (int)a[4], a[5]);
        break;
    case SYS_munmap: *result = wrap_munmap((void *)a[0], (size_t)a[1]); break;
    case SYS_mprotect: *result = wrap_mprotect((void *)a[0], (size_t)a[1], (int)a[2]); break;
    case SYS_madvise: *result = wrap_madvise((void *)a[0], (size_t)a[1], (int)a[2]); break;
    case SYS_mremap:
        *result =
            (long)wrap_mremap((void *)a[0], (size_t)a[1], (size_t)a[2], (int)a[3], (void *)a[4]);
        break;
    default: return false;
    }
    return true;
}

bool mappings_in_force(void) { return IS_OURS(mmap) && IS_OURS(munmap) && IS_OURS(mprotect); }
