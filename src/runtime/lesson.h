/* What one run leaves in the cache for the next: when to start a device. It holds for one program
 * file, command line, OMP_NUM_THREADS and machine. */
#ifndef YOKE_RUNTIME_LESSON_H
#define YOKE_RUNTIME_LESSON_H

#include "runtime/policy.h"

/* The last run's. All false until it has been read. */
extern struct lesson lesson;

/* Call before main. */
void lesson_read(void);
/* Call before this run starts a device by itself. A program that has forked or changed its
 * environment by then must not find a driver already running next time. */
void lesson_note_setup(void);
/* Does nothing unless this run has read one. */
void lesson_write(struct lesson next);

#endif
