/* Kernels for loops that ran before a device was ready, requested ahead of their next calls.
 * Everything here needs the launch lock. */
#ifndef YOKE_RUNTIME_PREPARE_H
#define YOKE_RUNTIME_PREPARE_H

#include "runtime/job.h"

/* Call before a site is described again, and after that has worked. */
void prepare_forget(const struct site *site);
void prepare_note(const struct job *job, bool starts);
/* Call once a device is ready. Later calls do nothing. */
void prepare_kernels(void);

#endif
