/* Finding and starting devices, and work that runs beside the program. */
#ifndef YOKE_RUNTIME_DEVICES_H
#define YOKE_RUNTIME_DEVICES_H

#include "memory/block.h"

enum devices_state { DEVICES_UNTRIED, DEVICES_STARTING, DEVICES_READY, DEVICES_NONE };
extern _Atomic enum devices_state devices_state;
/* Once ready, how many of `stores` are in use. */
extern int device_count;
/* Why there are none. */
extern const char *devices_missing;

/* A quick look, which loads no driver, for whether there can be a device at all. */
void devices_survey(void);
/* Starts the devices now if a named one looks absent, so that the error comes at once. */
void devices_check_names(void);
void devices_start(bool wait);
/* The same, but not before the program leaves a core free, or devices_start() is called. */
void devices_start_when_spare(void);
/* Whether the program can run on during a start. */
bool devices_start_beside(void);
/* Whether a start is under way, or done. */
bool devices_are_coming(void);
/* At exit: gives up a start that has not finished. */
void devices_abandon(void);
/* Brings all data back, and uses no device again. */
void devices_give_up(const char *reason);
/* Notices libraries that reach memory without page faults. See neighbours.h. */
void devices_check_neighbours(void);

/* Work for another thread. Exit never waits for it. */
struct errand {
    void (*run)(struct errand *);
    atomic_int done;
};
/* Those that need a core just now. */
extern atomic_int errands_at_work;
/* Call inside. Where Yoke's wrappers are not in force, the work is done before this returns. */
void errand_start(struct errand *errand);
void errand_wait(struct errand *errand);

#endif
