/* Only a program can have this section, which runs before any library's constructor. */
#include "memory/os.h"
#include "runtime/cores.h"

static void note_cores(void) { OS(sched_getaffinity, 0, sizeof first_cores, (long)&first_cores); }

__attribute__((used, section(".preinit_array"))) static void (*const noter)(void) = note_cores;
