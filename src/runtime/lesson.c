#include "runtime/lesson.h"

#include "runtime/cache.h"
#include "runtime/neighbours.h"
#include "runtime/settings.h"
#include "util/file.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xxhash.h>

struct lesson lesson;
static char key[256];
static uint64_t first_environment;
static atomic_bool forked;
static bool must_wait;

static uint64_t hash_environment(void) {
    uint64_t hash = 0;
    for (char **entry = environ; entry && *entry; entry++)
        hash = XXH3_64bits_withSeed(*entry, strlen(*entry), hash);
    return hash;
}

static void note_fork(void) { forked = true; }

void lesson_read(void) {
    struct stat file = {0};
    struct utsname machine = {0};
    size_t size = 0;
    stat("/proc/self/exe", &file);
    uname(&machine);
    char *words = file_read("/proc/self/cmdline", &size), *threads = getenv("OMP_NUM_THREADS");
    size_t name = words ? strnlen(words, size) : 0;
    snprintf(key, sizeof key, "lesson %lu %lu %ld.%ld %lx %s %s", file.st_dev, file.st_ino,
             file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
             words ? XXH3_64bits(words + name, size - name) : 0, machine.nodename,
             threads ? threads : "");
    free(words);
    char *stored = cache_get(key, &size);
    if (stored && size == sizeof lesson) memcpy(&lesson, stored, size);
    free(stored);
    first_environment = hash_environment();
    pthread_atfork(note_fork, NULL, NULL);
}

void lesson_note_setup(void) {
    must_wait =
        forked || hash_environment() != first_environment || settings.rank || neighbours_cause;
}

void lesson_write(struct lesson next) {
    next.early &= !must_wait;
    if (*key && memcmp(&next, &lesson, sizeof next) != 0)
        cache_put(key, (const char *)&next, sizeof next);
}
