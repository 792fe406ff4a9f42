#include "driver/process.h"

#include "util/base.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libiberty/libiberty.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;
static volatile sig_atomic_t caught;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void clean_up(void) {
    if (folder) nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    if (caught) signal(caught, SIG_DFL);
    if (caught) raise(caught);
}

static void on_signal(int number) { caught = number; }

const char *temporary_folder(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], SIG_IGN) != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    atexit(clean_up);
    return folder = mkdtemp(concat(choose_tmpdir(), "yokeccXXXXXX", NULL));
}

pid_t process_start(const char **command, const char *log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                         0600);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    pid_t child = 0;
    arrput(command, NULL);
    errno = posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ);
    if (errno) fprintf(stderr, "yokecc: cannot run %s: %m\n", command[0]);
    posix_spawn_file_actions_destroy(&actions);
    arrfree(command);
    return child;
}

int process_wait(pid_t child) {
    int status = 0;
    if (!child) return 127;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) kill(child, caught);
    if (caught) exit(1);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *find_program(const char *name, const char *self) {
    const char *search = getenv("PATH");
    char *folders = xstrdup(strchr(name, '/') ? ""
                            : search          ? search
                                              : "/bin:/usr/bin"),
         *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *place = strsep(&rest, ":");
        char *path = concat(place, *place ? "/" : "", name, NULL), *real = realpath(path, NULL);
        if (real && strcmp(real, self) != 0 && !access(path, X_OK))
            found = path;
        else
            free(path);
        free(real);
    }
    free(folders);
    return found;
}
