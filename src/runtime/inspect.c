#include "runtime/inspect.h"

#include <xxhash.h>

enum { WORK_PER_POINTER = 2000, MAX_POINTERS = 1 << 24, MAX_CLAIMS = 1 << 16 };

static struct relation relate(const void *context, int first, int second);

void inspection_free(struct inspection *inspection) {
    arrfree(inspection->loaded);
    arrfree(inspection->targets);
    arrfree(inspection->claims);
    *inspection = (struct inspection){0};
}

/* Appends the pointers that a load may see in a table at `base`. */
static bool read_table(uintptr_t base, struct range valid, const struct affine *offset,
                       bool certain, size_t most, uintptr_t **loaded) {
    int64_t stride = 0;
    for (int i = 0; i < offset->count; i++) stride = gcd(stride, llabs(offset->terms[i].factor));
    if (stride < 8 || stride % 8) stride = 8;
    struct range bytes =
        range_meet(range_from(base, interval_add(offset->range, (struct interval){0, 7})), valid);
    bytes.lo +=
        (uintptr_t)((((int64_t)(base - bytes.lo) + offset->constant) % stride + stride) % stride);
    if (range_size(bytes) / (size_t)stride + arrlenu(*loaded) > most) return false;
    char *copy = certain ? NULL : checked(malloc(range_size(bytes) + 1));
    memory_to_host(bytes, false);
    bool readable = certain || os_read(copy, bytes);
    size_t count = readable ? (range_size(bytes) + (size_t)stride - 8) / (size_t)stride : 0,
           together = stride == 8 ? count : 1;
    for (size_t i = 0; i < count; i += together)
        memcpy(arraddnptr(*loaded, together),
               (certain ? (char *)bytes.lo : copy) + i * (size_t)stride, 8 * together);
    free(copy);
    return readable;
}

static bool read_tables(const struct job *job, int root, uintptr_t **loaded) {
    const struct program *program = job->program;
    int load = program->roots[root].id;
    const struct access_shape *own = &job->known->shape.accesses[load];
    double affordable = (double)job->trips * job->known->shape.work / WORK_PER_POINTER;
    size_t most =
        job->thrifty && affordable < MAX_POINTERS ? (size_t)affordable + 1024 : MAX_POINTERS;
    bool read = true;
    EACH (table, program->accesses[load].roots) {
        const struct reach *reach = &job->reaches[*table];
        if (own->reached && program->roots[*table].kind == ROOT_INPUT)
            read =
                read && read_table((uintptr_t)job->inputs[program->roots[*table].id], reach->range,
                                   &own->offset, own->always || reach->extent.owned, most, loaded);
        EACH (row, job->known->inspections[*table].targets)
            read = read && (!own->reached || read_table(*row, extent_find(*row).range, &own->offset,
                                                        false, most, loaded));
    }
    return read;
}

static int ascending(const void *left, const void *right) {
    uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
    return (a > b) - (a < b);
}

/* Appends pointers to a sorted, distinct set. */
static void add_targets(uintptr_t **targets, const uintptr_t *pointers) {
    size_t count = 0;
    for (int i = 0; i < LENGTH(pointers); i++)
        if (pointers[i] >= PAGE) arrput(*targets, pointers[i]);
    if (!*targets) return;
    qsort(*targets, arrlenu(*targets), sizeof **targets, ascending);
    EACH (target, *targets)
        if (!count || *target != (*targets)[count - 1]) (*targets)[count++] = *target;
    arrsetlen(*targets, count);
}

/* Rows in one lasting extent make one claim, so that they move as one. */
static const char *make_claims(const struct job *job, int root, struct inspection *own) {
    unsigned needs = 0;
    CLEAR(own->claims);
    EACH (footprint, job->known->shape.footprints)
        if (footprint->root == root) {
            own->reach = needs ? interval_hull(own->reach, footprint->overall) : footprint->overall;
            needs |= footprint->kind & (NEED_READ | NEED_WRITE);
        }
    struct extent extent = {0}, slow = {0};
    for (int i = 0; needs && i < LENGTH(own->targets); i++) {
        uintptr_t target = own->targets[i];
        if (!extent.lasting || !range_has(extent.range, target))
            extent = extent_find_quickly(target);
        if (range_empty(extent.range))
            extent = range_has(slow.range, target) ? slow : (slow = extent_find(target));
        struct claim claim = {range_meet(range_from(target, own->reach), extent.range), extent,
                              root, needs};
        if (range_empty(claim.range)) continue;
        if (target % (uintptr_t)job->program->roots[root].alignment)
            return "one of its pointers is not aligned for its type";
        struct claim *last = LENGTH(own->claims) ? &arrlast(own->claims) : NULL;
        if (last && last->extent.lasting == extent.lasting &&
            (extent.lasting ? range_has(last->extent.range, target)
                            : claim.range.lo <= last->range.hi + 64))
            last->range = range_hull(last->range, claim.range);
        else
            arrput(own->claims, claim);
    }
    return LENGTH(own->claims) > MAX_CLAIMS ? "its pointers lead to too many separate places"
                                            : NULL;
}

/* Whether the loop may store a pointer where it loads one. */
static bool rewrites_table(const struct job *job, int root) {
    const struct program *program = job->program;
    EACH (access, program->accesses) {
        if (access->node->op == IR_LOAD ||
            (access->node->type != IR_PTR && !(access->node->flags & IR_RAW)))
            continue;
        EACH (written, access->roots)
            EACH (table, program->accesses[program->roots[root].id].roots)
                if (program->roots[*written].kind != ROOT_OBJECT &&
                    relate(job, *written, *table).kind != ROOTS_APART)
                    return true;
    }
    return false;
}

const char *inspect(struct job *job) {
    const struct program *program = job->program;
    struct inspection *inspections = job->known->inspections;
    bool changed = false;
    /* In the order of their loads, a table's own pointers are known before it is read. */
    for (int load = 0; load < LENGTH(program->accesses); load++)
        for (int root = 0;
             program->accesses[load].node->type == IR_PTR && root < LENGTH(program->roots);
             root++) {
            struct inspection *own = &inspections[root];
            if (program->roots[root].kind != ROOT_LOADED || program->roots[root].id != load ||
                !(program->roots[root].read || program->roots[root].written))
                continue;
            CLEAR(own->loaded);
            if (!read_tables(job, root, &own->loaded))
                return "it follows too many pointers for the work that it does; use one array for "
                       "all the rows";
            uint64_t hash = XXH3_64bits(own->loaded, arrlenu(own->loaded) * sizeof *own->loaded);
            changed |= own->epoch != extent_epoch + 1 || hash != own->hash;
            if (hash == own->hash) continue;
            own->hash = hash;
            CLEAR(own->targets);
            add_targets(&own->targets, own->loaded);
        }
    uintptr_t *all = NULL;
    for (int root = 0; changed && root < LENGTH(program->roots); root++)
        add_targets(&all, inspections[root].targets);
    rows_adopt(all, LENGTH(all));
    arrfree(all);
    const char *obstacle = NULL;
    for (int root = 0; changed && root < LENGTH(program->roots); root++) {
        if (!obstacle && program->roots[root].kind == ROOT_LOADED)
            obstacle = make_claims(job, root, &inspections[root]);
        inspections[root].epoch = obstacle ? 0 : extent_epoch + 1;
    }
    for (int root = 0; !obstacle && root < LENGTH(program->roots); root++)
        if (inspections[root].hash && rewrites_table(job, root))
            obstacle = "it may change the pointers that it follows";
    return obstacle;
}

/* Two loaded roots: their rows may be apart, or any two that overlap may be the same row. */
static struct relation relate_rows(const struct inspection *a, const struct inspection *b) {
    struct relation relation = {ROOTS_APART, 0};
    for (int i = 0, k = 0; i < LENGTH(a->targets); i++) {
        struct range row = range_from(a->targets[i], a->reach);
        while (k < LENGTH(b->targets) && range_from(b->targets[k], b->reach).hi <= row.lo) k++;
        for (int other = k;
             other < LENGTH(b->targets) && range_from(b->targets[other], b->reach).lo < row.hi;
             other++) {
            if (b->targets[other] != a->targets[i]) return (struct relation){ROOTS_TANGLED, 0};
            relation.kind = ROOTS_OFFSET;
        }
    }
    return relation;
}

static struct relation relate(const void *context, int first, int second) {
    const struct job *job = context;
    const struct root *roots = job->program->roots;
    const struct inspection *inspections = job->known->inspections;
    if (roots[first].kind == ROOT_LOADED && roots[second].kind == ROOT_LOADED)
        return relate_rows(&inspections[first], &inspections[second]);
    if (roots[first].kind == ROOT_INPUT && roots[second].kind == ROOT_INPUT)
        return (struct relation){
            range_overlaps(job->reaches[first].range, job->reaches[second].range) ? ROOTS_OFFSET
                                                                                  : ROOTS_APART,
            job->inputs[roots[second].id] - job->inputs[roots[first].id]};
    bool first_loaded = roots[first].kind == ROOT_LOADED;
    EACH (claim, inspections[first_loaded ? first : second].claims)
        if (range_overlaps(claim->range, job->reaches[first_loaded ? second : first].range))
            return (struct relation){ROOTS_TANGLED, 0};
    return (struct relation){ROOTS_APART, 0};
}

struct aliasing inspect_aliasing(const struct job *job) { return (struct aliasing){relate, job}; }
