/* Libraries that reach the program's memory without page faults. Memory stays lazy beside one only
 * as far as Yoke sees every call that could do so. */
#ifndef YOKE_RUNTIME_NEIGHBOURS_H
#define YOKE_RUNTIME_NEIGHBOURS_H

#include "util/base.h"

/* Call these before the code at `caller` loads a library, or looks up a symbol. */
void neighbours_note_load(const char *path, int flags, const void *caller);
void neighbours_note_lookup(const char *name, const void *caller);

/* Whether a module is part of MPI or of a GPU's software, and so not the program's. */
bool neighbours_excuses(const char *path);

/* Makes memory eager, because the program uses what is named. */
void neighbours_yield(const char *name);
/* The library or call that last made memory less lazy, or NULL. */
extern _Atomic(const char *) neighbours_cause;

#endif
