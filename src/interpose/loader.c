/* Loading drivers and the program's libraries. dlopen and dlsym must end in a tail call, since the
 * loader searches on behalf of the module that it returns to. */
#include "interpose/loader.h"

#include "interpose/interpose.h"
#include "memory/os.h"
#include "runtime/neighbours.h"

#include <dlfcn.h>
#include <time.h>

/* Once exit has finalised a library, a dlopen of something that needs it would initialise it again.
 * The wait is bounded, in case the caller holds the loader's lock. */
static atomic_bool loading_stopped;

WRAP(void *, dlopen, const char *file, int flags) {
    static const struct timespec pause = {2, 0};
    if (inside && loading_stopped) OS(nanosleep, (long)&pause);
    neighbours_note_load(file, flags, __builtin_return_address(0));
    return NEXT(dlopen)(file, flags);
}

void stop_loading(void) {
    loading_stopped = true;
    /* The lookup waits for a load that has begun. */
    if (!dlsym(RTLD_DEFAULT, "dlopen")) dlerror();
}

WRAP(void *, dlsym, void *library, const char *name) {
    static _Atomic(typeof(&wrap_dlsym)) next;
    if (!next) next = (typeof(&wrap_dlsym))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    if (inside || memory_is_unused || library == RTLD_NEXT) return next(library, name);
    neighbours_note_lookup(name, __builtin_return_address(0));
    return cuda_call_is_watched(name) ? cuda_call_watch(name, next(library, name))
                                      : next(library, name);
}

/* NVIDIA's driver opens eight queues to a GPU unless this says otherwise. Each lengthens the start
 * and the exit, and Yoke's streams overlap as well on two. A program that uses a GPU itself keeps
 * all. */
WRAP(char *, getenv, const char *name) {
    char *value = NEXT(getenv)(name);
    return !value && inside && !neighbours_cause && !strcmp(name, "CUDA_DEVICE_MAX_CONNECTIONS")
               ? "2"
               : value;
}

bool loader_in_force(void) { return IS_OURS(dlopen) && IS_OURS(dlsym); }
