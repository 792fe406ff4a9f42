#include "runtime/callers.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

enum { BATCH = 2000 }; /* addresses on one command line */

struct lookup {
    const struct link_map *module;
    uintptr_t offset;
    struct caller caller;
};

static bool is_system_file(const char *path) {
    static const char *const folders[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/",
                                          "/usr/include/"};
    for (int i = 0; i < COUNT_OF(folders); i++)
        if (!strncmp(path, folders[i], strlen(folders[i]))) return true;
    return false;
}

/* The innermost frame of the user's own, or failing that the innermost. */
static struct lookup choose_frame(const struct stack *stack) {
    struct lookup innermost = {0};
    for (int i = 0; i < TOUCH_FRAMES; i++) {
        Dl_info found;
        const struct link_map *module = NULL;
        if (!dladdr1((void *)stack->frames[i], &found, (void **)&module, RTLD_DL_LINKMAP)) continue;
        struct lookup lookup = {
            module, stack->frames[i] - module->l_addr, {.function = found.dli_sname}};
        if (!is_system_file(module->l_name)) return lookup;
        if (!i) innermost = lookup;
    }
    return innermost;
}

static int by_address(const void *left, const void *right) {
    const struct lookup *a = left, *b = right;
    return a->module != b->module ? (a->module > b->module) - (a->module < b->module)
                                  : (a->offset > b->offset) - (a->offset < b->offset);
}

/* addr2line gives each address, and then a function and a place for each level of inlining. */
static void read_answers(FILE *in, struct lookup *lookups, int count, struct arena *arena) {
    char function[1024], place[PATH_MAX + 64];
    for (int at = -1; fgets(function, sizeof function, in);) {
        if (starts_with(function, "0x")) {
            at++;
            continue;
        }
        if (at < 0 || at >= count || !fgets(place, sizeof place, in)) return;
        struct caller *caller = &lookups[at].caller;
        char *colon = strrchr(place, ':');
        if (caller->file && !is_system_file(caller->file)) continue;
        /* Compilers add suffixes to the parts and copies that they make of a function. */
        if (*function != '?')
            caller->function = arena_printf(arena, "%.*s", (int)strcspn(function, ".\n"), function);
        caller->line = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
        caller->file =
            caller->line ? arena_printf(arena, "%.*s", (int)(colon - place), place) : NULL;
    }
}

/* The lookups are all in one module. It is named by a descriptor, which needs no quoting. */
static void look_up(struct lookup *lookups, int count, struct arena *arena) {
    const char *path = lookups->module->l_name;
    FILE *module = fopen(*path ? path : "/proc/self/exe", "r");
    if (!module) return;
    char *command = NULL;
    size_t size = 0;
    FILE *text = checked(open_memstream(&command, &size));
    fprintf(text, "exec 2>/dev/null; addr2line -afiC -e /proc/self/fd/%d", fileno(module));
    for (int i = 0; i < count; i++) fprintf(text, " %lx", lookups[i].offset);
    fclose(text);
    FILE *answers = popen(command, "re");
    if (answers) read_answers(answers, lookups, count, arena);
    if (answers) pclose(answers);
    fclose(module);
    free(command);
}

static struct caller *merge_by_line(struct lookup *lookups, struct arena *arena) {
    struct caller *callers = NULL;
    struct {
        char *key;
        int value;
    } *seen = NULL;
    EACH (lookup, lookups) {
        struct caller caller = lookup->caller;
        const char *module = lookup->module ? lookup->module->l_name : NULL;
        if (!caller.function && module)
            caller.function = arena_printf(
                arena, "%s+0x%lx", *module ? basename(module) : program_invocation_short_name,
                lookup->offset);
        char *key = arena_printf(arena, "%s %s %d", caller.function ? caller.function : "",
                                 caller.file ? caller.file : "", caller.line);
        if (shgeti(seen, key) < 0) {
            shput(seen, key, LENGTH(callers));
            arrput(callers, caller);
        } else {
            touch_add(&callers[shget(seen, key)].cost, caller.cost);
        }
    }
    shfree(seen);
    return callers;
}

struct caller *callers_find(struct arena *arena) {
    struct touch *touches = touches_list();
    struct lookup *lookups = NULL;
    EACH (touch, touches) {
        arrput(lookups, choose_frame(&touch->key));
        arrlast(lookups).caller.cost = touch->value;
    }
    if (lookups) qsort(lookups, arrlenu(lookups), sizeof *lookups, by_address);
    for (int first = 0, end = 0; first < LENGTH(lookups); first = end) {
        while (end < MIN(LENGTH(lookups), first + BATCH) &&
               lookups[end].module == lookups[first].module)
            end++;
        if (lookups[first].module) look_up(lookups + first, end - first, arena);
    }
    struct caller *callers = merge_by_line(lookups, arena);
    arrfree(lookups);
    arrfree(touches);
    return callers;
}
