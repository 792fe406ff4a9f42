/* Child processes and temporary files. */
#ifndef YOKE_DRIVER_PROCESS_H
#define YOKE_DRIVER_PROCESS_H

#include <sys/types.h>

/* Takes `command`, an stb_ds array. With a `log`, the child's output goes there and it has no
 * input. */
pid_t process_start(const char **command, const char *log);
/* The status as a shell would give it. */
int process_wait(pid_t child);
/* A folder that is removed at exit, also on a signal. NULL if none can be made. */
const char *temporary_folder(void);
/* Finds a program on PATH, passing over this one. The result is never freed. */
const char *find_program(const char *name, const char *self);

#endif
