/* From a call's captured values to the memory that the loop touches. */
#include "runtime/inspect.h"

#include "memory/inside.h"
#include "util/openmp.h"

#include <xmmintrin.h>

/* Past this, a guess at an object's extent is not worth copying. */
#define MAX_GUESSED (256 * MIB)
#define ROW_GAP (1 * MIB)

struct range range_from(uintptr_t pointer, struct interval offsets) {
    __int128 lo = (__int128)pointer + offsets.lo, hi = (__int128)pointer + offsets.hi + 1;
    return (struct range){(uintptr_t)MAX(lo, 0), (uintptr_t)MIN(MAX(hi, 0), (__int128)1 << 56)};
}

/* A load that an iteration might not make may have a bad address, and its value is then unused. */
static int64_t load_input(const struct input *input, uintptr_t address, uintptr_t *good_page) {
    int64_t bits = 0;
    struct range bytes = range_of((void *)address, (size_t)ir_size(input->type));
    if (input->always || (*good_page && range_covers(range_of((void *)*good_page, PAGE), bytes))) {
        memcpy(&bits, (void *)address, range_size(bytes));
    } else {
        int hold = hold_begin(bytes);
        memory_to_host(bytes, false);
        if (!os_read(&bits, bytes)) address = 0;
        hold_end(hold);
    }
    *good_page = round_down(address, PAGE);
    return ir_wrap(input->type, bits);
}

static void gather_inputs(struct job *job, const struct __yoke_call *call, int64_t first) {
    const struct program *program = job->program;
    uintptr_t good_page = 0;
    arrsetlen(job->inputs, arrlenu(program->inputs));
    for (int i = 0; i < LENGTH(program->inputs); i++) {
        const struct input *input = &program->inputs[i];
        if (input->kind == INPUT_SYMBOL)
            job->inputs[i] = (int64_t)input->symbol.address;
        else if (input->kind == INPUT_LOADED)
            job->inputs[i] =
                load_input(input, (uintptr_t)ir_evaluate(input->address, job->inputs), &good_page);
        else if (i >= IR_INPUT_CAPTURES)
            job->inputs[i] = call->values[i - IR_INPUT_CAPTURES].i;
        else
            job->inputs[i] = i == IR_INPUT_FIRST  ? first
                             : i == IR_INPUT_STEP ? call->step
                                                  : job->trips;
    }
}

size_t job_object_size(const struct job *job, int input) {
    if (job->program->inputs[input].kind != INPUT_GIVEN || input < IR_INPUT_CAPTURES)
        return job->program->inputs[input].symbol.size;
    long size = job->site->source->sizes[input - IR_INPUT_CAPTURES];
    return (size_t)(size < CAPTURE_SHARED ? CAPTURE_SHARED - size : MAX(size, 0));
}

/* C keeps a pointer's accesses within its object, so a guarded or unknown subscript reaches no
 * further. The pointer itself may lie just outside, so a certain access is a better clue. */
static const char *find_reach(const struct job *job, int root, struct reach *reach) {
    int input = job->program->roots[root].id;
    uintptr_t base = (uintptr_t)job->inputs[input];
    struct range all = {0}, definite = {0};
    EACH (footprint, job->known->shape.footprints) {
        if (footprint->root != root) continue;
        all = range_hull(all, range_from(base, footprint->overall));
        if (footprint->kind & FOOTPRINT_DEFINITE)
            definite = range_hull(definite, range_from(base, footprint->overall));
    }
    *reach = (struct reach){0};
    if (range_empty(all) || (!base && range_empty(definite))) return NULL;
    if (base % (uintptr_t)job->program->roots[root].alignment)
        return "one of its pointers is not aligned for its type";
    size_t size = job_object_size(job, input);
    struct range known = size ? range_of((void *)base, size) : definite;
    uintptr_t anchor = !range_empty(known) ? known.lo : all.hi <= base ? base - 1 : base;
    bool settled = size || range_covers(definite, all);
    struct extent extent = settled ? extent_find_quickly(anchor) : extent_find(anchor);
    if (!settled && !range_overlaps(extent.range, all) && range_size(all) < (size_t)1 << 32)
        extent = extent_find(all.lo + range_size(all) / 2);
    known = range_hull(known, definite);
    if (!range_empty(known) && !range_covers(extent.range, known))
        extent =
            (struct extent){.range = range_hull(settled ? (struct range){0} : extent.range, known)};
    if (!range_empty(definite) && definite.lo < PAGE) return "it reads through a null pointer";
    *reach = (struct reach){extent, range_meet(all, size ? known : extent.range)};
    bool guessed = !extent.lasting && !size && !range_covers(extent.range, all);
    return guessed && range_size(reach->range) > MAX_GUESSED + 2 * range_size(definite)
               ? "the size of an array that it indexes is not known"
               : NULL;
}

static void add_claims(const struct job *job, struct part part, int root, struct claim **claims) {
    const struct reach *reach = &job->reaches[root];
    uintptr_t base = (uintptr_t)job->inputs[job->program->roots[root].id];
    int before = LENGTH(*claims);
    struct claim tie = {.extent = reach->extent, .root = root};
    EACH (footprint, job->known->shape.footprints) {
        if (footprint->root != root) continue;
        struct interval offsets;
        struct claim claim = tie;
        claim.needs = footprint_part(&job->known->shape, footprint, part.begin, part.end, &offsets);
        claim.range = range_meet(range_from(base, offsets), reach->range);
        if (range_empty(claim.range)) continue;
        if (!reach->extent.lasting && range_size(claim.range) > PAGE &&
            extent_is_altered(claim.range))
            claim.needs &= ~(unsigned)NEED_VALID;
        arrput(*claims, claim);
        tie.range = range_hull(tie.range, claim.range);
    }
    if (LENGTH(*claims) > before + 1 && !job->untied) arrput(*claims, tie);
}

static int by_start(const void *left, const void *right) {
    const struct claim *a = left, *b = right;
    return (a->range.lo > b->range.lo) - (a->range.lo < b->range.lo);
}

static void add_to_span(struct span *span, const struct claim *claim) {
    span->range = range_hull(span->range, claim->range);
    if (!range_equal(span->extent.range, claim->extent.range)) span->extent = (struct extent){0};
    if (!claim->extent.lasting) span->extent.lasting = false;
    if (claim->needs) range_map_or(&span->needs, claim->range, claim->needs);
}

struct span *job_spans(const struct job *job, struct part part, int *root_spans) {
    const struct program *program = job->program;
    struct claim *claims = NULL;
    struct span *spans = NULL;
    arrsetcap(claims, 4 * arrlenu(program->roots));
    for (int root = 0; root < LENGTH(program->roots); root++) {
        root_spans[root] = WINDOW_NONE;
        if (program->roots[root].kind == ROOT_INPUT) add_claims(job, part, root, &claims);
        EACH (claim, job->known->inspections[root].claims) arrput(claims, *claim);
    }
    if (claims) qsort(claims, arrlenu(claims), sizeof *claims, by_start);
    bool last_was_row = false;
    EACH (claim, claims) {
        /* Small rows that lie close together share a span, so that few need looking up. */
        bool is_row = program->roots[claim->root].kind == ROOT_LOADED && !claim->extent.lasting;
        bool joins =
            spans &&
            claim->range.lo <
                arrlast(spans).range.hi +
                    (is_row && last_was_row && !arrlast(spans).extent.lasting ? ROW_GAP : 0);
        if (!joins) arrput(spans, ((struct span){.extent = claim->extent}));
        add_to_span(&arrlast(spans), claim);
        int *own = &root_spans[claim->root];
        *own = *own == WINDOW_NONE || *own == LENGTH(spans) - 1 ? LENGTH(spans) - 1 : WINDOW_TABLE;
        last_was_row = is_row;
    }
    arrfree(claims);
    return spans;
}

void spans_free(struct span *spans) {
    EACH (span, spans) range_map_free(&span->needs);
    arrfree(spans);
}

size_t spans_bytes(const struct span *spans) {
    size_t bytes = 0;
    for (int i = 0; i < LENGTH(spans); i++) bytes += range_size(spans[i].range);
    return bytes;
}

void job_add_needs(const struct job *job, struct part part, struct range_map *needs) {
    int root_spans[LENGTH(job->program->roots) + 1];
    struct span *spans = part.begin < part.end ? job_spans(job, part, root_spans) : NULL;
    EACH (span, spans)
        EACH (need, span->needs.runs)
            range_map_or(needs, need->range, need->value & (NEED_READ | NEED_WRITE));
    spans_free(spans);
}

/* Whether one of the loop's writes may change a value that the host has loaded for it. A subscript
 * that Yoke cannot follow is trusted to keep to objects of its own type. */
static bool may_write(const struct job *job, const struct input *input) {
    const struct program *program = job->program;
    struct range bytes =
        range_of((void *)ir_evaluate(input->address, job->inputs), (size_t)ir_size(input->type));
    EACH (access, program->accesses) {
        const struct access_shape *own = &job->known->shape.accesses[access->node->value];
        enum ir_type type = access->node->type;
        bool alike = ir_size(type) == ir_size(input->type) &&
                     ir_is_float(type) == ir_is_float(input->type) &&
                     (type == IR_PTR) == (input->type == IR_PTR);
        if (access->node->op == IR_LOAD || !own->reached ||
            !(own->exact || alike || access->node->flags & IR_RAW))
            continue;
        EACH (root, access->roots) {
            const struct root *from = &program->roots[*root];
            struct interval offsets =
                interval_add(own->offset.range, (struct interval){0, ir_size(type) - 1});
            if (from->kind == ROOT_INPUT &&
                range_overlaps(range_meet(range_from((uintptr_t)job->inputs[from->id], offsets),
                                          job->reaches[*root].range),
                               bytes))
                return true;
            EACH (claim, job->known->inspections[*root].claims)
                if (alike && range_overlaps(claim->range, bytes)) return true;
        }
    }
    return false;
}

/* If several threads all make a load, a write to it would be a race. */
static bool writes_own_inputs(const struct job *job, bool serial) {
    EACH (input, job->program->inputs)
        if (input->kind == INPUT_LOADED && (!input->always || serial) && may_write(job, input))
            return true;
    return false;
}

static bool may_be_one_thread(const struct __yoke_site *source) {
    if (!omp_get_num_threads) return true;
    if (source->form & FORM_TEAM) return omp_get_num_threads() == 1;
    return !omp_get_max_threads || omp_get_max_threads() == 1 || omp_get_thread_limit() == 1 ||
           omp_get_active_level() >= omp_get_max_active_levels();
}

/* A loop that one thread runs is race-free whatever it does, so the directive proves nothing. */
static bool depends_on_order(const struct job *job) {
    const struct program *program = job->program;
    for (int loop = job->trips > 1 ? OUTERMOST : 0; loop < LENGTH(program->loops); loop++)
        if ((loop == OUTERMOST || program->loops[loop].node->flags & IR_INDEPENDENT) &&
            carries_dependence(program, &job->known->shape, inspect_aliasing(job), loop))
            return true;
    return false;
}

static const char *check_environment(const struct job *job) {
    enum { ROUNDING_AND_MASKS = 0x7f80, DEFAULT_CONTROL = 0x1f80, FLUSHING = 0x8040 };
    unsigned control = _mm_getcsr();
    if ((control & ROUNDING_AND_MASKS) != DEFAULT_CONTROL)
        return "the program has changed the rounding mode or enabled traps";
    if (control & FLUSHING && !(job->program->license & IR_FAST_MATH))
        return "the program flushes subnormal numbers to zero";
    if (program_tests_flags)
        return "the program tests floating-point exception flags, which devices do not raise";
    bool alone = program_is_alone((job->site->source->form & FORM_TEAM) != 0);
    return job->program->has_atomics && !alone &&
                   ir_count(job->program->body->kid[IR_ITERATION], IR_ATOMIC, IR_ANY_VALUE)
               ? "it has atomic operations, and threads outside the loop might take part in them"
               : NULL;
}

const char *job_describe(struct job *job, struct site *site, const struct __yoke_call *call,
                         int64_t first, int64_t trips) {
    job->site = site;
    job->trips = trips;
    job->untied = false;
    if (!(job->program = site_program(site))) return site->refusal;
    const char *obstacle = check_environment(job);
    if (obstacle) return obstacle;
    gather_inputs(job, call, first);
    job->known = site_shape(site, job->inputs, trips);
    size_t roots = arrlenu(job->program->roots);
    arrsetlen(job->reaches, roots + 1);
    arrsetlen(job->root_spans, roots + 1);
    for (size_t root = 0; root < roots && !obstacle; root++)
        if (job->program->roots[root].kind == ROOT_INPUT)
            obstacle = find_reach(job, (int)root, &job->reaches[root]);
    if (obstacle || (obstacle = inspect(job))) return obstacle;
    if (job->known->shape.shares_updates ||
        (site->source->form & FORM_CHUNKED &&
         shows_dependence(job->program, &job->known->shape, inspect_aliasing(job))))
        return "its iterations seem to depend on each other, which only works within one thread's "
               "chunk";
    bool serial = trips == 1 || call->serial || may_be_one_thread(site->source);
    if (serial && depends_on_order(job))
        return "it runs on one thread here, and its iterations cannot be proved independent; give "
               "it more threads";
    if (writes_own_inputs(job, serial) ||
        !keeps_are_safe(job->program, &job->known->shape, inspect_aliasing(job))) {
        if (site->cautious) return "it may change a value that decides what it accesses";
        site_be_cautious(site);
        return job_describe(job, site, call, first, trips);
    }
    spans_free(job->spans);
    job->spans = job_spans(job, (struct part){0, trips}, job->root_spans);
    return NULL;
}
