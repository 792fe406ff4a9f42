#include "runtime/prepare.h"

#include "memory/inside.h"

enum { MAX_NOTES = 32, MAX_PREPARED = 8 };

/* As much of a site's last job as a plan depends on. */
static struct note {
    struct site *site;
    struct known_shape *known; /* NULL if it is forgotten */
    int64_t trips, *inputs;
    struct reach *reaches;
    int *root_spans;
    int calls;
} notes[MAX_NOTES];
static int count;
static bool done;

static struct note *note_of(const struct site *site) {
    for (int i = 0; !done && i < count; i++)
        if (notes[i].site == site) return &notes[i];
    return NULL;
}

void prepare_forget(const struct site *site) {
    struct note *note = note_of(site);
    if (note) note->known = NULL;
}

#define COPY(to, from)                                                                             \
    (CLEAR(to), memcpy(arraddnptr(to, arrlenu(from)), from, arrlenu(from) * sizeof *(from)))

void prepare_note(const struct job *job, bool starts) {
    struct note *note = note_of(job->site);
    if (done || (!note && count == MAX_NOTES)) return;
    if (!note) note = &notes[count++];
    note->site = job->site;
    note->known = job->known;
    note->trips = job->trips;
    note->calls = MIN(note->calls + starts, 2);
    COPY(note->inputs, job->inputs);
    COPY(note->reaches, job->reaches);
    COPY(note->root_spans, job->root_spans);
}

static bool share_data(const struct note *a, const struct note *b) {
    for (int i = 0; i < LENGTH(a->site->program->roots); i++)
        for (int k = 0; k < LENGTH(b->site->program->roots); k++)
            if (a->site->program->roots[i].kind == ROOT_INPUT &&
                b->site->program->roots[k].kind == ROOT_INPUT &&
                range_size(range_meet(a->reaches[i].range, b->reaches[k].range)) >= LARGE_OBJECT)
                return true;
    return false;
}

/* A loop that has come back is likely to again, and must follow its data to the device. */
static bool is_wanted(const struct note *note) {
    if (!note->known || (note->calls < 2 && note != &notes[count - 1])) return false;
    for (const struct note *other = notes; other < notes + count; other++)
        if (other->known && other->site->tempted && (other == note || share_data(note, other)))
            return true;
    return false;
}

void prepare_kernels(void) {
    static struct job job;
    for (int i = count, left = MAX_PREPARED; !done && i-- && left;) {
        const struct note *note = &notes[i];
        if (!is_wanted(note)) continue;
        job.site = note->site;
        job.program = note->site->program;
        job.known = note->known;
        job.trips = note->trips;
        job.inputs = note->inputs;
        job.reaches = note->reaches;
        inside_enter();
        job_plan(&job, &stores[0], note->root_spans);
        inside_leave();
        left--;
    }
    done = true;
}
