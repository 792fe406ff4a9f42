/* Lending a core to Yoke's own work. A team that must share a core with it takes twice as long,
 * since all wait for the slowest. A team with one thread fewer loses only that thread's part. */
#ifndef YOKE_RUNTIME_CORES_H
#define YOKE_RUNTIME_CORES_H

#include "util/base.h"

#include <sched.h>

/* Where the process could run before OMP_PROC_BIND bound its main thread. Empty if not known. */
extern cpu_set_t first_cores;

/* By this thread's next team. Negative if it has more threads than there are cores. */
int cores_left_free(void);
/* Call before any driver is loaded. */
void cores_survey(bool interposed);
/* Whether lending would help, and the program could not tell. */
bool core_can_be_lent(void);
/* Around a `parallel for` that could have run on a device, and so asks nothing about its team. */
void core_lend(void);
void core_take_back(void);

/* The linker puts the runtime's thread-local variables between these. See tls_mark.c. */
enum { MARK_BYTES = 16 };
extern _Thread_local char first_data[MARK_BYTES], first_zeros[MARK_BYTES], last_data[MARK_BYTES],
    last_zeros[MARK_BYTES];

#endif
