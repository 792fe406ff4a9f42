/* What one run leaves in the cache for the next. */
#include "unit.h"

#include "runtime/cache.h"
#include "runtime/lesson.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void nothing(void) {}

static void choose_gpu(void) { setenv("CUDA_VISIBLE_DEVICES", "3", 1); }

static void have_child(void) {
    if (!fork()) _exit(0);
    wait(NULL);
}

/* What the run after one that does `setup`, and then profits from a device, is told. */
static struct lesson after(void (*setup)(void)) {
    char folder[] = "/tmp/yoke-lesson-XXXXXX", inner[sizeof folder + 8];
    setenv("XDG_CACHE_HOME", mkdtemp(folder), 1);
    lesson = (struct lesson){0};
    if (!fork()) {
        lesson_read();
        setup();
        lesson_note_setup();
        lesson_write((struct lesson){true, true, 0});
        _exit(0);
    }
    wait(NULL);
    lesson_read();
    cache_trim(0);
    snprintf(inner, sizeof inner, "%s/yoke", folder);
    assert_false(rmdir(inner) || rmdir(folder));
    return lesson;
}

TEST(a_device_starts_early_only_if_the_program_prepares_nothing_for_it) {
    assert_true(after(nothing).early && lesson.hurried);
    assert_true(!after(choose_gpu).early && lesson.hurried);
    assert_true(!after(have_child).early && lesson.hurried);
}

RUN(CASE(a_device_starts_early_only_if_the_program_prepares_nothing_for_it))
