/* An entry is named by a hash of its key. It ends with a hash of its bytes and its name. */
#include "runtime/cache.h"

#include "util/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

char *cache_folder(void) {
    const char *base = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    char *folder = NULL;
    if (base && *base == '/') return asprintf(&folder, "%s/yoke", base) < 0 ? NULL : folder;
    return home && *home && asprintf(&folder, "%s/.cache/yoke", home) >= 0 ? folder : NULL;
}

static char *entry_path(const char *key, uint64_t *seed) {
    XXH128_hash_t hash = XXH3_128bits(key, strlen(key));
    char *folder = cache_folder(), *path = NULL;
    if (folder && asprintf(&path, "%s/%016lx%016lx", folder, hash.high64, hash.low64) < 0)
        path = NULL;
    free(folder);
    *seed = hash.low64;
    return path;
}

char *cache_get(const char *key, size_t *size) {
    uint64_t seed = 0, sum = 0;
    char *path = entry_path(key, &seed), *bytes = path ? file_read(path, size) : NULL;
    free(path);
    if (bytes && *size > sizeof sum) {
        memcpy(&sum, bytes + (*size -= sizeof sum), sizeof sum);
        if (sum == XXH3_64bits_withSeed(bytes, *size, seed)) return bytes;
    }
    free(bytes);
    return NULL;
}

static void make_parents(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
}

void cache_put(const char *key, const char *bytes, size_t size) {
    uint64_t seed = 0;
    char *path = entry_path(key, &seed), *partial = NULL;
    if (path && asprintf(&partial, "%s.XXXXXX", path) >= 0) {
        uint64_t sum = XXH3_64bits_withSeed(bytes, size, seed);
        make_parents(path);
        int descriptor = mkostemp(partial, O_CLOEXEC);
        FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
        bool written =
            file && fwrite(bytes, 1, size, file) == size && fwrite(&sum, sizeof sum, 1, file) == 1;
        if (file && (fclose(file) || !written || rename(partial, path))) unlink(partial);
        free(partial);
    }
    free(path);
}
