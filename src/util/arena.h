/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef YOKE_UTIL_ARENA_H
#define YOKE_UTIL_ARENA_H

#include "util/base.h"

struct arena {
    char **chunks;
    char *next;
    size_t left;
};

/* Returns zeroed memory, aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

#endif
