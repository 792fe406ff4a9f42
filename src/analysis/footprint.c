/* Footprints. Reads and possible writes may be overstated; a full write is certain. */
#include "analysis/shape.h"

static struct footprint footprint_of(const struct shape *shape, const struct affine *offset,
                                     int64_t width) {
    struct interval bytes = {0, width - 1};
    struct footprint footprint = {.stride = affine_factor(offset, OUTER_DIMENSION),
                                  .first =
                                      interval_add(bytes, affine_constant(offset->constant).range),
                                  .overall = interval_add(offset->range, bytes)};
    for (int i = 0; i < offset->count; i++) {
        struct term term = offset->terms[i];
        if (term.dimension != OUTER_DIMENSION)
            footprint.first =
                interval_add(footprint.first,
                             interval_scale(shape->dimensions[term.dimension].range, term.factor));
    }
    return footprint;
}

/* Footprints that move together and lie close are kept as one. */
static void add(struct shape *shape, struct footprint footprint) {
    EACH (other, shape->footprints) {
        if (other->root != footprint.root || other->kind != footprint.kind ||
            other->stride != footprint.stride || footprint.kind & FOOTPRINT_FULL ||
            other->overall.lo > footprint.overall.hi + 64 ||
            footprint.overall.lo > other->overall.hi + 64)
            continue;
        other->first = interval_hull(other->first, footprint.first);
        other->overall = interval_hull(other->overall, footprint.overall);
        return;
    }
    arrput(shape->footprints, footprint);
}

/* Whether stores of `width` bytes leave no gap, with the outer loop taken at this many trips. */
static bool is_dense(const struct shape *shape, const struct affine *offset, int64_t width,
                     int64_t outer_trips) {
    unsigned taken = 0;
    for (int round = 0; round < offset->count; round++)
        for (int i = 0; i < offset->count; i++) {
            struct term term = offset->terms[i];
            int64_t steps = term.dimension == OUTER_DIMENSION
                                ? outer_trips - 1
                                : shape->dimensions[term.dimension].range.hi;
            if (taken >> i & 1 || (steps && llabs(term.factor) > width)) continue;
            width += llabs(term.factor) * steps;
            taken |= 1U << i;
        }
    return taken + 1 == 1U << offset->count;
}

static bool is_sure_store(const struct program *program, const struct shape *shape, int index) {
    const struct access *access = &program->accesses[index];
    return access->node->op == IR_STORE && shape->accesses[index].always &&
           program->roots[access->roots[0]].kind == ROOT_INPUT;
}

/* Widens a sure store by those beside it, such as the other members of a struct. */
static void add_full(struct shape *shape, const struct program *program, int index, bool *merged) {
    struct affine offset = shape->accesses[index].offset;
    int root = program->accesses[index].roots[0];
    struct interval bytes = {0, ir_size(program->accesses[index].node->type) - 1};
    for (bool grew = true; grew;) {
        grew = false;
        for (int other = index + 1; other < LENGTH(program->accesses); other++) {
            if (merged[other] || !is_sure_store(program, shape, other) ||
                program->accesses[other].roots[0] != root ||
                !affine_same_terms(&offset, &shape->accesses[other].offset))
                continue;
            int64_t lo = shape->accesses[other].offset.constant - offset.constant;
            struct interval own = {lo, lo + ir_size(program->accesses[other].node->type) - 1};
            if (own.lo > bytes.hi + 1 || bytes.lo > own.hi + 1) continue;
            bytes = interval_hull(bytes, own);
            grew = merged[other] = true;
        }
    }
    int64_t width = bytes.hi - bytes.lo + 1;
    offset.constant += bytes.lo;
    offset.range = interval_add(offset.range, (struct interval){bytes.lo, bytes.lo});
    if (!is_dense(shape, &offset, width, shape->trips)) return;
    struct footprint footprint = footprint_of(shape, &offset, width);
    footprint.root = root;
    footprint.kind = FOOTPRINT_WRITE | FOOTPRINT_FULL | FOOTPRINT_DEFINITE;
    footprint.full_in_parts =
        is_dense(shape, &offset, width, 1) &&
        llabs(footprint.stride) <= footprint.first.hi - footprint.first.lo + 1;
    add(shape, footprint);
}

static bool is_shared_update(const struct shape *shape, const struct program *program, int index) {
    const struct access *access = &program->accesses[index];
    const struct access_shape *own = &shape->accesses[index];
    const struct root *root = access->roots ? &program->roots[access->roots[0]] : NULL;
    if (access->node->op != IR_STORE || !root || root->kind != ROOT_INPUT || !root->read ||
        shape->trips < 2)
        return false;
    bool folded = false;
    for (int i = 0; i < own->offset.count; i++) {
        const struct dimension *dimension = &shape->dimensions[own->offset.terms[i].dimension];
        if (own->offset.terms[i].dimension == OUTER_DIMENSION ||
            (!dimension->counter && !dimension->folded))
            return false;
        folded |= dimension->folded;
    }
    return folded || own->always;
}

void shape_add_footprints(struct shape *shape, const struct program *program) {
    bool *merged = ARENA_NEW(&shape->arena, bool, LENGTH(program->accesses));
    for (int index = 0; index < LENGTH(program->accesses); index++) {
        const struct access *access = &program->accesses[index];
        const struct access_shape *own = &shape->accesses[index];
        if (!own->reached || own->covered) continue;
        shape->shares_updates |= is_shared_update(shape, program, index);
        struct footprint footprint = footprint_of(shape, &own->offset, ir_size(access->node->type));
        footprint.kind = (access->node->op != IR_STORE ? FOOTPRINT_READ : 0) |
                         (access->node->op != IR_LOAD ? FOOTPRINT_WRITE : 0) |
                         (own->always ? FOOTPRINT_DEFINITE : 0);
        EACH (root, access->roots) {
            if (program->roots[*root].kind == ROOT_OBJECT) continue;
            footprint.root = *root;
            add(shape, footprint);
            shape->bytes += own->runs * ir_size(access->node->type);
        }
        if (!merged[index] && is_sure_store(program, shape, index))
            add_full(shape, program, index, merged);
    }
}

unsigned footprint_part(const struct shape *shape, const struct footprint *footprint, int64_t begin,
                        int64_t end, struct interval *bytes) {
    struct interval moved = interval_scale((struct interval){begin, end - 1}, footprint->stride);
    *bytes = interval_meet(footprint->overall, interval_add(footprint->first, moved));
    bool whole = begin == 0 && end == shape->trips;
    return whole || footprint->full_in_parts ? footprint->kind
                                             : footprint->kind & ~(unsigned)FOOTPRINT_FULL;
}
