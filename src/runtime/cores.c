#include "runtime/cores.h"

#include "memory/inside.h"
#include "runtime/model.h"
#include "runtime/neighbours.h"
#include "util/openmp.h"

#include <link.h>

/* Fewer threads would lose about as much as they do by sharing. */
enum { FEWEST_THREADS = 3 };

cpu_set_t first_cores;
static _Thread_local int full_team;

int cores_left_free(void) { return (omp_get_num_procs ? omp_get_num_procs() : 1) - cpu_threads(); }

static bool is_only_the_runtimes(const char *block, const Elf64_Phdr *segment) {
    const char *zeros = block + segment->p_filesz;
    return block == first_data && zeros == last_data + MARK_BYTES && zeros == first_zeros &&
           block + segment->p_memsz == last_zeros + MARK_BYTES;
}

static bool is_system(const char *path) {
    const char *name = basename(path);
    return starts_with(name, "libc.so") || starts_with(name, "libgomp.so") ||
           starts_with(name, "libgcc_s.so") || neighbours_excuses(path);
}

static int has_programs_locals(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const Elf64_Phdr *segment = module->dlpi_phdr;
         segment < module->dlpi_phdr + module->dlpi_phnum; segment++)
        if (segment->p_type == PT_TLS && !is_system(module->dlpi_name))
            return !module->dlpi_tls_data || !is_only_the_runtimes(module->dlpi_tls_data, segment);
    return false;
}

void cores_survey(bool interposed) {
    /* Without the wrappers, keys and loads go unseen. */
    if (!interposed || dl_iterate_phdr(has_programs_locals, NULL)) program_has_locals = true;
}

/* libgomp ends the thread that a smaller team leaves out, and its threadprivate data with it. */
bool core_can_be_lent(void) {
    return omp_set_num_threads && !program_has_locals && !neighbours_cause &&
           cpu_threads() >= FEWEST_THREADS && cores_left_free() == 0;
}

void core_lend(void) {
    full_team = cpu_threads();
    omp_set_num_threads(full_team - 1);
}

void core_take_back(void) {
    if (full_team) omp_set_num_threads(full_team);
    full_team = 0;
}
