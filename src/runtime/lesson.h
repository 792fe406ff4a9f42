/* What one run leaves in the cache for the next: when to start a device. It holds for one program
 * file, list of arguments, OMP_NUM_THREADS and machine. */
#ifndef YOKE_RUNTIME_LESSON_H
#define YOKE_RUNTIME_LESSON_H

#include "runtime/policy.h"

/* The last run's. All false until it has been read. */
extern struct lesson lesson;

/* Call before main. */
void lesson_read(void);
/* Call as a device starts, or at exit if none has. A program that has forked, changed its
 * environment, or uses MPI or a GPU itself must not find a driver already running next time. */
void lesson_note_setup(void);
/* Does nothing unless this run has read one. */
void lesson_write(struct lesson next);

#endif
