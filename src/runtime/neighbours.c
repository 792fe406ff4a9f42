/* MPI, the GPU libraries and Yoke's drivers are judged by what the program asks of them. So they
 * are excused, with all that they need or load. Every other module counts as the program's. */
#include "runtime/neighbours.h"

#include "memory/inside.h"
#include "runtime/devices.h"
#include "runtime/foreign.h"
#include "runtime/imports.h"

#include <dlfcn.h>
#include <xxhash.h>

_Atomic(const char *) neighbours_cause;

/* Hashes of files' names. A lock here could deadlock with the loader's. */
static _Atomic uint64_t excused[2048];

/* Returns whether the name was there. Once the table is full, no more modules are excused. */
static bool find_excused(const char *path, bool add) {
    const char *name = basename(path);
    uint64_t hash = XXH3_64bits(name, strlen(name)) | 1;
    for (size_t tries = 0; tries < COUNT_OF(excused); tries++) {
        _Atomic uint64_t *slot = &excused[(hash / 2 + tries) % COUNT_OF(excused)];
        uint64_t found = *slot;
        if (!found && (!add || atomic_compare_exchange_strong(slot, &found, hash))) return false;
        if (found == hash) return true;
    }
    return add;
}

bool neighbours_excuses(const char *path) {
    if (find_excused(path, false)) return true;
    enum foreign_library kind = foreign_library(path);
    return kind == LIBRARY_MPI || kind == LIBRARY_GPU;
}

static void excuse(const char *name, void *added) { *(bool *)added |= !find_excused(name, true); }

static int excuse_needs(struct dl_phdr_info *module, size_t size, void *added) {
    (void)size;
    if (neighbours_excuses(module->dlpi_name)) imports_libraries(module, excuse, added);
    return 0;
}

static void excuse_all_needs(void) {
    for (bool added = true; added;) {
        added = false;
        dl_iterate_phdr(excuse_needs, &added);
    }
}

static bool is_programs(const void *code) {
    Dl_info module;
    if (!dladdr(code, &module)) return true;
    if (!neighbours_excuses(module.dli_fname)) excuse_all_needs();
    return !neighbours_excuses(module.dli_fname);
}

void neighbours_yield(const char *name) {
    static atomic_bool yielded;
    if (!atomic_exchange(&yielded, true)) neighbours_cause = strdup(name);
    memory_become_eager();
}

static void judge_library(const char *path) {
    enum foreign_library kind = foreign_library(path);
    if (kind == LIBRARY_DMA) neighbours_yield(basename(path));
    if (kind != LIBRARY_GPU || memory_only_declared) return;
    if (!neighbours_cause) neighbours_cause = strdup(basename(path));
    memory_keep_only_declared();
}

void neighbours_note_load(const char *path, int flags, const void *caller) {
    if (!path || memory_is_unused) return;
    if (inside || !is_programs(caller)) {
        find_excused(path, true);
        return;
    }
    program_has_locals = true;
    judge_library(path);
    /* Such a library's calls would not go through the wrappers. */
    if (flags & RTLD_DEEPBIND || foreign_library(path) == LIBRARY_MPI)
        neighbours_yield(basename(path));
    /* What it imports will be seen only at the next launch, and it may run before that. */
    else if (foreign_library(path) == LIBRARY_PLAIN)
        memory_to_host(ALL_ADDRESSES, true);
}

void neighbours_note_lookup(const char *name, const void *caller) {
    if (foreign_call(name) == CALL_DMA && is_programs(caller)) neighbours_yield(name);
}

/* Copies of names. They are judged once the loader's lock is free again. */
struct suspects {
    char **libraries, **calls;
};

static void suspect_library(const char *path, void *context) {
    struct suspects *suspects = context;
    if (foreign_library(path) != LIBRARY_PLAIN) arrput(suspects->libraries, checked(strdup(path)));
}

static void suspect_call(const char *name, void *context) {
    struct suspects *suspects = context;
    if (foreign_call(name) != CALL_PLAIN) arrput(suspects->calls, checked(strdup(name)));
}

static int find_suspects(struct dl_phdr_info *module, size_t size, void *suspects) {
    (void)size;
    if (!find_excused(module->dlpi_name, false)) suspect_library(module->dlpi_name, suspects);
    if (neighbours_excuses(module->dlpi_name)) return 0;
    imports_libraries(module, suspect_library, suspects);
    imports_symbols(module, suspect_call, suspects);
    return 0;
}

static bool is_wrapped(const char *name) {
    extern char __start_yoke_wrappers[] __attribute__((weak)),
        __stop_yoke_wrappers[] __attribute__((weak));
    return range_has(
        (struct range){(uintptr_t)__start_yoke_wrappers, (uintptr_t)__stop_yoke_wrappers},
        (uintptr_t)dlsym(RTLD_DEFAULT, name));
}

/* Calls to an MPI that was linked statically, or that has another name, cannot be followed. */
static bool has_unknown_mpi(void) {
    extern void PMPI_Init(void) __attribute__((weak, visibility("default")));
    Dl_info module;
    return PMPI_Init && (!dladdr((void *)PMPI_Init, &module) ||
                         foreign_library(module.dli_fname) != LIBRARY_MPI);
}

static int count_loads(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    *(unsigned long long *)context = module->dlpi_adds;
    return 1;
}

void devices_check_neighbours(void) {
    extern void cudaMemcpy(void) __attribute__((weak));
    static _Atomic unsigned long long checked_loads;
    unsigned long long loads = 0;
    struct suspects suspects = {0};
    dl_iterate_phdr(count_loads, &loads);
    if (loads == checked_loads || !&interposition) return;
    inside_enter();
    excuse_all_needs();
    dl_iterate_phdr(find_suspects, &suspects);
    if (cudaMemcpy) judge_library("libcudart.a");
    if (has_unknown_mpi())
        neighbours_yield("an MPI other than Open MPI's or MPICH's shared library");
    EACH (path, suspects.libraries) {
        judge_library(*path);
        free(*path);
    }
    EACH (name, suspects.calls) {
        if (!is_wrapped(*name)) neighbours_yield(*name);
        free(*name);
    }
    arrfree(suspects.libraries);
    arrfree(suspects.calls);
    inside_leave();
    checked_loads = loads;
}
