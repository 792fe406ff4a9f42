#define STB_DS_IMPLEMENTATION
#include "util/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void fatal(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "yoke: %s\n", message);
    _exit(1);
}

void *checked(void *memory) {
    if (!memory) fatal("out of memory");
    return memory;
}

bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
