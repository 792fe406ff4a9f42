/* yokecc. The host compiler first does exactly what it was asked, so its diagnostics, status and
 * side files are the user's. If that works and some source has loops, the same command runs again
 * in silence on the rewritten sources. */
#include "driver/arguments.h"
#include "driver/process.h"
#include "util/arena.h"
#include "util/file.h"

#include <libiberty/libiberty.h>
#include <sys/stat.h>
#include <unistd.h>

static struct arena arena;
#define TEXT(...) arena_printf(&arena, __VA_ARGS__)

struct driver {
    char **compiler;
    const char *support; /* the folder of the front end and the runtime */
    char **given;        /* the user's words, less ours */
    struct arguments arguments;
    bool explain;
    const char *folder;
    const char **rewritten; /* by argument, or NULL */
    const char *remarks;
};

static const char **compiler_command(const struct driver *driver) {
    const char **command = NULL;
    for (char **word = driver->compiler; *word; word++) arrput(command, *word);
    return command;
}

static const char **with_runtime(const struct driver *driver, const char **command) {
    static const char *const files[] = {
        [RUNTIME_PROGRAM] = "program.o", "mpi.o", "library.o", "static.o"};
    if (driver->arguments.runtime == RUNTIME_NONE) return command;
    arrput(command, "-Xlinker");
    arrput(command, TEXT("%s/%s", driver->support, files[driver->arguments.runtime]));
    if (!driver->arguments.wraps) return command;
    arrput(command, "-Xlinker");
    arrput(command, TEXT("%s/wrapped.o", driver->support));
    return command;
}

static const char **original_command(const struct driver *driver) {
    const char **command = compiler_command(driver);
    for (char **word = driver->given; *word; word++)
        if (!argument_is_libyoke(*word)) arrput(command, *word);
    return with_runtime(driver, command);
}

static const char **with_options(const struct driver *driver, const char **command) {
    EACH (item, driver->arguments.items)
        if (item->role == ROLE_OPTION) arrput(command, item->text);
    return command;
}

static char *log_text(const char *path) {
    size_t size = 0;
    char *text = file_read(path, &size);
    return text ? text : xstrdup("");
}

static void remark_failure(struct driver *driver, const char *file, const char *step,
                           const char *log) {
    char *text = log_text(log), *error = strstr(text, "error"), *cause = error ? error : text;
    if (starts_with(cause, "yoke: ")) cause += 6;
    driver->remarks =
        TEXT("%s%s:1: remark: the file is built for the CPU only, since %s failed%s%.*s\n",
             driver->remarks, file, step, *cause ? ": " : "", (int)strcspn(cause, "\n"), cause);
    free(text);
}

/* Returns the rewritten source, or NULL. It keeps its name, from which outputs take theirs. */
static const char *rewrite(struct driver *driver, int index) {
    const char *source = driver->arguments.items[index].text,
               *folder = TEXT("%s/%d", driver->folder, index);
    const char *plain = TEXT("%s.i", folder), *log = TEXT("%s.log", folder),
               *result = TEXT("%s/%s", folder, lbasename(source));
    const char **command = with_options(driver, compiler_command(driver));
    const char *const words[] = {"-E", "-dD", "-w", "-x", "c", source, "-o", plain};
    for (int i = 0; i < COUNT_OF(words); i++) arrput(command, words[i]);
    if (mkdir(folder, 0700) || process_wait(process_start(command, log))) {
        remark_failure(driver, source, "preprocessing", log);
        return NULL;
    }
    const char *const front[] = {TEXT("%s/yoke-front", driver->support), plain, result,
                                 driver->explain ? "--explain" : ""};
    command = NULL;
    for (int i = 0; i < COUNT_OF(front); i++) arrput(command, front[i]);
    if (process_wait(process_start(with_options(driver, command), log))) {
        remark_failure(driver, source, "Yoke's front end", log);
        return NULL;
    }
    char *remarks = log_text(log);
    driver->remarks = TEXT("%s%s", driver->remarks, remarks);
    free(remarks);
    return access(result, R_OK) ? NULL : result;
}

/* The words go through a response file, since they may have come from one for being too many. */
static const char **second_command(const struct driver *driver) {
    const char **words = NULL, *path = TEXT("%s/words", driver->folder);
    for (int i = 0; i < LENGTH(driver->arguments.items); i++) {
        const struct argument *item = &driver->arguments.items[i];
        const char *const replacement[] = {"-x", "cpp-output", driver->rewritten[i], "-x",
                                           item->language};
        for (int k = 0; driver->rewritten[i] && k < COUNT_OF(replacement); k++)
            arrput(words, replacement[k]);
        if (!driver->rewritten[i] && item->role != ROLE_ORIGINAL &&
            !argument_is_libyoke(item->text) && strncmp(item->text, "-finput-charset", 15) != 0)
            arrput(words, item->text);
    }
    arrput(words, "-w");
    arrput(words, NULL);
    FILE *file = fopen(path, "we");
    if (file) writeargv((char *const *)words, file);
    if (file) fclose(file);
    arrfree(words);
    const char **command = compiler_command(driver);
    arrput(command, TEXT("@%s", path));
    return with_runtime(driver, command);
}

static int build(struct driver *driver) {
    pid_t original = process_start(original_command(driver), NULL);
    const char *first = NULL;
    unsetenv("DEPENDENCIES_OUTPUT");
    unsetenv("SUNPRO_DEPENDENCIES");
    driver->rewritten = ARENA_NEW(&arena, const char *, LENGTH(driver->arguments.items));
    for (int i = 0; driver->folder && i < LENGTH(driver->arguments.items); i++)
        if (driver->arguments.items[i].role == ROLE_SOURCE &&
            (driver->rewritten[i] = rewrite(driver, i)) && !first)
            first = driver->arguments.items[i].text;
    int status = process_wait(original);
    if (status) return status;
    const char *log = first ? TEXT("%s/log", driver->folder) : NULL;
    if (first && process_wait(process_start(second_command(driver), log))) {
        remark_failure(driver, first, "compiling the rewritten source", log);
        status = process_wait(process_start(original_command(driver), log));
    }
    if (driver->explain) fputs(driver->remarks, stderr);
    return status;
}

/* Removes our option from a list that ends with NULL. */
static void take_explain(struct driver *driver, char **words) {
    for (char **from = words; (*words = *from); from++) {
        bool ours = !strcmp(*from, "--explain");
        driver->explain |= ours;
        words += !ours;
    }
}

/* Yoke's words follow the host compiler's, since scripts read those to learn what it is. */
static void add_own_answer(const char *question) {
    if (!strcmp(question, "--version")) puts("Run by yokecc, of Yoke " YOKE_VERSION ".");
    if (!strcmp(question, "--help"))
        puts("\nyokecc takes the options above, which are its host compiler's, and builds OpenMP\n"
             "loops so that they can also run on a GPU. Give -fopenmp to compile and to link.\n"
             "  --explain                Say for each loop whether it can move, or why not.\n"
             "  YOKE_CC=<compiler>       In the environment: the host compiler, by default cc.\n"
             "Run the program with YOKE_REPORT=1 to see what ran where. See also `man yokecc`.");
}

int main(int argc, char **argv) {
    static struct driver driver = {.remarks = ""};
    const char *name = getenv("YOKE_CC");
    char *self = checked(realpath("/proc/self/exe", NULL));
    driver.compiler = buildargv(name && name[strspn(name, " \t\r")] ? name : "cc");
    const char *compiler = find_program(driver.compiler[0], self);
    if (!compiler)
        fatal("there is no host compiler `%s`; YOKE_CC must name gcc or clang", driver.compiler[0]);
    driver.compiler[0] = (char *)compiler;
    driver.support = TEXT("%.*s../lib/yoke", (int)(lbasename(self) - self), self);
    free(self);

    driver.given = dupargv(argv + 1);
    expandargv(&argc, &argv);
    take_explain(&driver, argv + 1);
    bool anywhere = driver.explain;
    driver.explain = false;
    take_explain(&driver, driver.given);
    /* If it was in a response file, the host compiler must not see that file. */
    if (anywhere && !driver.explain) driver.given = argv + 1;
    driver.explain = anywhere;
    driver.arguments = arguments_parse(argv + 1);
    EACH (item, driver.arguments.items)
        if (item->role == ROLE_SOURCE && driver.arguments.rewrites && !driver.folder)
            driver.folder = temporary_folder();
    int status = build(&driver);
    if (argc == 2 && argv[1]) add_own_answer(argv[1]);
    return status;
}
