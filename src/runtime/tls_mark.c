/* Compiled twice, and linked before and after the rest of the runtime. */
#include "runtime/cores.h"

_Thread_local _Alignas(MARK_BYTES) char MARK_DATA[MARK_BYTES] = {1}, MARK_ZEROS[MARK_BYTES];
