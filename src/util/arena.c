#include "util/arena.h"

#include <stdarg.h>
#include <stdio.h>

void *arena_alloc(struct arena *arena, size_t size) {
    size = round_up(size + !size, _Alignof(max_align_t));
    if (size > arena->left) {
        arena->left = MAX(size, 16 * KIB);
        arena->next = checked(calloc(1, arena->left));
        arrput(arena->chunks, arena->next);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

char *arena_printf(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena) {
    EACH (chunk, arena->chunks) free(*chunk);
    arrfree(arena->chunks);
    *arena = (struct arena){0};
}
