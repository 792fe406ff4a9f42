/* Threads, locks, and the end of the process. */
#include "interpose/interpose.h"
#include "interpose/loader.h"
#include "memory/os.h"
#include "util/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <threads.h>
#include <time.h>

struct start {
    void *(*routine)(void *);
    void *argument;
    bool inside, segv_blocked;
};

static pthread_key_t own_thread_key, main_thread_key;

static void *begin_thread(void *context) {
    struct start start = *(struct start *)context;
    inside = start.inside;
    segv_blocked = start.segv_blocked;
    free(context);
    if (inside) pthread_setspecific(own_thread_key, &own_thread_key);
    unblock_segv();
    return start.routine(start.argument);
}

static bool is_openmp_runtime(const void *code) {
    static _Atomic(const void *) known;
    Dl_info module;
    if (code != known && dladdr(code, &module) &&
        (strstr(module.dli_fname, "libgomp") || strstr(module.dli_fname, "libomp")))
        known = code;
    return code == known;
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*routine)(void *), void *argument) {
    struct start *start = malloc(sizeof *start);
    if (!start) return EAGAIN;
    *start = (struct start){routine, argument, inside > 0, segv_blocked};
    if (!inside && !program_has_threads && !is_openmp_runtime(__builtin_return_address(0)))
        program_has_threads = true;
    /* The program's signals must not land on a driver's thread. */
    uint64_t all = ~(uint64_t)0 >> 1 & ~((uint64_t)3 << 31), mask = 0;
    if (inside) OS(rt_sigprocmask, SIG_BLOCK, (long)&all, (long)&mask, sizeof mask);
    int error = NEXT(pthread_create)(thread, attributes, begin_thread, start);
    if (inside) OS(rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask);
    own_threads += inside && !error;
    if (error) free(start);
    return error;
}

WRAP(int, thrd_create, thrd_t *thread, thrd_start_t routine, void *argument) {
    program_has_threads = true;
    return NEXT(thrd_create)(thread, routine, argument);
}

#define WRAP_KEY(name)                                                                             \
    WRAP(int, name, void *key, void (*destructor)(void *)) {                                       \
        if (!inside && !is_openmp_runtime(__builtin_return_address(0))) program_has_locals = true; \
        return NEXT(name)(key, destructor);                                                        \
    }
WRAP_KEY(pthread_key_create)
WRAP_KEY(tss_create)

WRAP(int, pthread_attr_setstack, pthread_attr_t *attributes, void *stack, size_t size) {
    if (!inside) hold_forever(range_of(stack, size));
    return NEXT(pthread_attr_setstack)(attributes, stack, size);
}

/* The kernel reads a lock when a thread waits on it. */
#define WRAP_LOCK(name, type)                                                                      \
    WRAP(int, name, void *lock, long b, long c) {                                                  \
        if (!inside) hold_forever(range_of(lock, sizeof(type)));                                   \
        return NEXT(name)(lock, b, c);                                                             \
    }
WRAP_LOCK(pthread_mutex_init, pthread_mutex_t)
WRAP_LOCK(pthread_cond_init, pthread_cond_t)
WRAP_LOCK(pthread_rwlock_init, pthread_rwlock_t)
WRAP_LOCK(pthread_barrier_init, pthread_barrier_t)
WRAP_LOCK(sem_init, sem_t)
WRAP_LOCK(mtx_init, mtx_t)
WRAP_LOCK(cnd_init, cnd_t)

/* A driver's exit handlers would run before the program's, which may still read results, and
 * beside a compile that exit does not wait for. */
WRAP(int, __cxa_atexit, void (*handler)(void *), void *argument, void *module) {
    return inside ? 0 : NEXT(__cxa_atexit)(handler, argument, module);
}

static int thread_count(void) {
    size_t size = 0;
    char *status = file_read("/proc/self/status", &size),
         *line = status ? strstr(status, "Threads:") : NULL;
    int count = line ? (int)strtol(line + strlen("Threads:"), NULL, 10) : 0;
    free(status);
    return count;
}

/* After pthread_exit in main, the process ends with the last of the program's own threads. The
 * kernel still counts the main thread. */
static void *await_last_thread(void *unused) {
    for (int alone = 0; alone < 2; alone = thread_count() <= own_threads + 1 ? alone + 1 : 0)
        nanosleep(&(struct timespec){0, 2000000}, NULL);
    inside = 0;
    exit(0);
    return unused;
}

static void on_main_thread_exit(void *unused) {
    pthread_t watcher;
    inside_enter();
    wrap_pthread_create(&watcher, NULL, await_last_thread, unused);
    inside_leave();
}

static void on_own_thread_exit(void *unused) {
    (void)unused;
    own_threads--;
}

static void in_child(void) { own_threads = 0; }

__attribute__((constructor(101))) static void watch_threads(void) {
    unblock_segv();
    inside_enter();
    pthread_key_create(&own_thread_key, on_own_thread_exit);
    pthread_key_create(&main_thread_key, on_main_thread_exit);
    inside_leave();
    pthread_setspecific(main_thread_key, &main_thread_key);
    pthread_atfork(NULL, NULL, in_child);
}

static bool in_force(void) {
    return allocator_in_force() && signals_in_force() && mappings_in_force() && io_in_force() &&
           loader_in_force() && IS_OURS(pthread_create);
}

static bool hides_libc(void) {
    extern char __start_yoke_wrappers[], __stop_yoke_wrappers[];
    static const char *const names[] = {
        "open",    "close", "read",   "write",   "stat",   "access", "link",  "pipe",
        "dup",     "poll",  "select", "connect", "bind",   "listen", "send",  "recv",
        "socket",  "wait",  "kill",   "fork",    "time",   "clock",  "sleep", "getpid",
        "getline", "index", "random", "remove",  "rename", "system", "mkdir", "signal"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Dl_info found;
        const ElfW(Sym) *symbol = NULL;
        char *address = dlsym(RTLD_DEFAULT, names[i]);
        const struct link_map *module = NULL;
        bool in_program = !(address >= __start_yoke_wrappers && address < __stop_yoke_wrappers) &&
                          dladdr1(address, &found, (void **)&module, RTLD_DL_LINKMAP) &&
                          !module->l_prev;
        /* A program that is not position-independent has stubs for libc's functions. */
        if (in_program && dladdr1(address, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
            symbol->st_shndx != SHN_UNDEF)
            return true;
    }
    return false;
}

const struct interposition interposition = {in_force, catch_faults, stop_loading, hides_libc};
