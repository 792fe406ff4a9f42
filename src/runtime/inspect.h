/* Pointers that a loop loads from memory. The host reads the tables that hold them, to learn which
 * memory the loop can reach. */
#ifndef YOKE_RUNTIME_INSPECT_H
#define YOKE_RUNTIME_INSPECT_H

#include "runtime/job.h"

/* What is known of one loaded root. It holds for as long as the pointers and extents do. */
struct inspection {
    uintptr_t *loaded;  /* as they lie in the tables */
    uintptr_t *targets; /* sorted and distinct, without null */
    struct interval reach;
    struct claim *claims;
    uint64_t epoch, hash;
};

/* Brings every loaded root's inspection up to date. Returns NULL, or why the loop cannot move. */
const char *inspect(struct job *job);
struct aliasing inspect_aliasing(const struct job *job);
void inspection_free(struct inspection *inspection);

#endif
