#include "runtime/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

struct settings settings;

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]);) text[--end] = 0;
    return text;
}

/* The index of a word in a list that ends with NULL, or -1. */
static int choice(const char *text, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (!strcasecmp(text, words[i])) return i;
    return -1;
}

static bool read_device(struct settings *into, char *text) {
    char *number = text, *end = NULL;
    int kind =
        choice(trim(strsep(&number, ":")), (const char *const[]){"cpu", "cuda", "opencl", NULL});
    long ordinal = number ? strtol(number, &end, 10) : EVERY_ORDINAL;
    if (kind < 0 ||
        (number && (!kind || end == number || *trim(end) || ordinal < 0 || ordinal > INT_MAX)))
        return false;
    if (kind && into->device_count == MAX_DEVICES) return false;
    if (kind)
        into->devices[into->device_count++] =
            (struct device_name){kind == 1 ? &cuda_backend : &opencl_backend, (int)ordinal};
    return true;
}

static bool read_devices(struct settings *into, char *text) {
    into->devices_named = true;
    while (text)
        if (!read_device(into, strsep(&text, ","))) return false;
    return true;
}

static bool read_policy(struct settings *into, char *text) {
    int index = choice(text, (const char *const[]){"auto", "device", "split", NULL});
    into->policy = (enum policy)index;
    return index >= 0;
}

static bool read_specialise(struct settings *into, char *text) {
    int index = choice(text, (const char *const[]){"auto", "always", "never", NULL});
    into->specialise = (enum specialise)index;
    return index >= 0;
}

/* Parsed by hand, since strtod follows the locale. */
static bool read_size(size_t *into, char *text) {
    static const char units[] = "bkmgt";
    double size = 0, scale = 1;
    for (; isdigit((unsigned char)*text); text++) size = 10 * size + (*text - '0');
    if (*text == '.')
        while (isdigit((unsigned char)*++text)) size += (scale /= 10) * (*text - '0');
    text = trim(text);
    const char *unit = *text ? strchr(units, tolower((unsigned char)*text++)) : units;
    if (!unit || choice(text, (const char *const[]){"", "b", "ib", NULL}) < 0 ||
        (unit == units && *text))
        return false;
    size *= (double)((size_t)1 << 10 * (unit - units));
    *into = size < 0x1p63 ? (size_t)size : 0;
    return *into > 0;
}

static bool read_device_memory(struct settings *into, char *text) {
    return read_size(&into->device_memory, text);
}

static bool read_cache_size(struct settings *into, char *text) {
    return read_size(&into->cache_size, text);
}

static bool read_memory(struct settings *into, char *text) {
    int index = choice(text, (const char *const[]){"lazy", "eager", NULL});
    into->eager = index == 1;
    return index >= 0;
}

static bool read_exact(struct settings *into, char *text) {
    into->exact = !strcmp(text, "1");
    return into->exact || !strcmp(text, "0");
}

/* A check is of every loop that can move, and needs its data on the host before and after. */
static bool read_check(struct settings *into, char *text) {
    into->check = !strcmp(text, "1");
    if (into->check) into->policy = POLICY_DEVICE;
    into->eager |= into->check;
    return into->check || !strcmp(text, "0");
}

static bool read_reuse(struct settings *into, char *text) {
    into->no_reuse = !strcmp(text, "0");
    return into->no_reuse || !strcmp(text, "1");
}

/* The path is made absolute, since the program may change its folder. An MPI rank goes before the
 * extension, except in a name such as /dev/stderr. */
static const char *output_path(const char *text, const char *rank) {
    char *folder = *text == '/' ? NULL : get_current_dir_name(), *path = NULL;
    const char *dot = strrchr(text, '.');
    if (!dot || strchr(dot, '/')) dot = text + strlen(text);
    if (starts_with(text, "/dev/") && !starts_with(text, "/dev/shm/")) rank = NULL;
    int length = asprintf(&path, "%s%s%.*s%s%s%s", folder ? folder : "", folder ? "/" : "",
                          (int)(dot - text), text, rank ? "." : "", rank ? rank : "", dot);
    free(folder);
    return checked(length < 0 ? NULL : path);
}

static bool read_report(struct settings *into, char *text) {
    into->report_table = !strcmp(text, "1");
    if (!into->report_table && strcmp(text, "0") != 0)
        into->report_path = output_path(text, into->rank);
    return true;
}

static bool read_trace(struct settings *into, char *text) {
    if (strcmp(text, "0") != 0) into->trace_path = output_path(text, into->rank);
    return strcmp(text, "1") != 0;
}

static const char *find_rank(char *(*lookup)(const char *name)) {
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *rank = lookup(names[i]);
        if (rank && *rank && !rank[strspn(rank, "0123456789")]) return rank;
    }
    return NULL;
}

char *settings_read(struct settings *into, char *(*lookup)(const char *name)) {
    static const struct {
        const char *name, *forms;
        bool (*read)(struct settings *, char *);
    } variables[] = {
        {"YOKE_DEVICES", "a comma list of cpu, cuda[:N] and opencl[:N], with at most 8 devices",
         read_devices},
        {"YOKE_POLICY", "auto, device or split", read_policy},
        {"YOKE_DEVICE_MEMORY", "a size such as 64M or 2G", read_device_memory},
        {"YOKE_CACHE_SIZE", "a size such as 64M or 2G", read_cache_size},
        {"YOKE_MEMORY", "lazy or eager", read_memory},
        {"YOKE_EXACT", "0 or 1", read_exact},
        {"YOKE_REUSE", "0 or 1", read_reuse},
        {"YOKE_SPECIALISE", "auto, always or never", read_specialise},
        {"YOKE_REPORT", "0, 1 or a path", read_report},
        {"YOKE_TRACE", "a path, such as trace.json", read_trace},
        {"YOKE_CHECK", "0 or 1", read_check}, /* after those that it overrides */
    };
    *into = (struct settings){.rank = find_rank(lookup)};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        const char *value = lookup(variables[i].name);
        if (!value) continue;
        char *copy = checked(strdup(value)), *text = trim(copy), *message = NULL;
        bool good = !*text || variables[i].read(into, text);
        free(copy);
        if (good) continue;
        int length = (int)MIN(strcspn(value, "\r\n"), 100);
        return checked(asprintf(&message, "%s is \"%.*s\", but must be %s", variables[i].name,
                                length, value, variables[i].forms) < 0
                           ? NULL
                           : message);
    }
    return NULL;
}
