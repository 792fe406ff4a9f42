/* Abstract interpretation of a program over affine values. It visits each node once. */
#include "analysis/shape.h"

enum { GUESSED_TRIPS = 32 };

struct value {
    struct affine affine;
    bool defined; /* null pointers count as undefined too: nothing valid is read through them */
};

/* One entry of the undo log. */
struct change {
    int id;
    struct value before, after;
};

struct walker {
    const struct program *program;
    struct shape *shape;
    struct value *variables;
    struct change *log;
    int *leaving; /* the open blocks that an exit may have left by now */
    int *stores;  /* accesses that are sure to have happened */
    int loop;
    int doubts; /* reasons why this point may not be reached */
    double runs;
};

static struct value known(struct affine affine) { return (struct value){affine, true}; }

static struct affine new_dimension(struct walker *walker, struct interval range, bool counter) {
    arrput(walker->shape->dimensions, ((struct dimension){range, walker->loop, false, counter}));
    return (struct affine){
        .count = 1, .terms = {{LENGTH(walker->shape->dimensions) - 1, 1}}, .range = range};
}

static struct value opaque(struct walker *walker, enum ir_type type, struct interval range) {
    if (!interval_covers(interval_of_type(type), range)) range = interval_of_type(type);
    return known(range.lo == range.hi ? affine_constant(range.lo)
                                      : new_dimension(walker, range, false));
}

static struct value unknown(struct walker *walker, enum ir_type type) {
    return ir_is_float(type) ? (struct value){0} : opaque(walker, type, interval_of_type(type));
}

static bool is_constant(const struct affine *affine) { return affine->count == 0; }

static bool only_counters(const struct walker *walker, const struct affine *affine) {
    for (int i = 0; i < affine->count; i++) {
        const struct dimension *dimension = &walker->shape->dimensions[affine->terms[i].dimension];
        if (!dimension->counter || !program_within(walker->program, walker->loop, dimension->loop))
            return false;
    }
    return true;
}

static void assign(struct walker *walker, int64_t id, struct value value) {
    arrput(walker->log, ((struct change){(int)id, walker->variables[id], value}));
    walker->variables[id] = value;
}

static void undo(struct walker *walker, int mark) {
    for (int i = LENGTH(walker->log); i-- > mark;)
        walker->variables[walker->log[i].id] = walker->log[i].before;
}

static struct value join(struct walker *walker, struct value a, struct value b) {
    if (!a.defined || !b.defined) return a.defined ? a : b;
    struct interval hull = interval_hull(a.affine.range, b.affine.range);
    if (a.affine.constant != b.affine.constant || !affine_same_terms(&a.affine, &b.affine))
        return opaque(walker, IR_I64, hull);
    a.affine.range = hull;
    return a;
}

/* After the changes since `mark` are undone: each variable has its old value or any that it got. */
static void merge(struct walker *walker, int mark) {
    for (int i = mark; i < LENGTH(walker->log); i++) {
        struct change *change = &walker->log[i];
        change->before = walker->variables[change->id];
        change->after = walker->variables[change->id] = join(walker, change->before, change->after);
    }
}

static struct value evaluate(struct walker *walker, const ir_node *node);

static struct affine integer(struct walker *walker, const ir_node *node) {
    struct value value = evaluate(walker, node);
    return value.defined ? value.affine
                         : unknown(walker, ir_is_float(node->type) ? IR_I64 : node->type).affine;
}

/* Narrows the variables that a condition compares, for the side where it is `truth`. */
static void assume(struct walker *walker, const ir_node *test, bool truth) {
    if (test->op == IR_SELECT && ir_is_const(test->kid[truth ? 2 : 1], !truth)) {
        assume(walker, test->kid[0], truth);
        assume(walker, test->kid[truth ? 1 : 2], truth);
    }
    if (test->op < IR_LT || test->op > IR_GE || test->kid[0]->op != IR_VAR ||
        !ir_is_integer(test->kid[0]->type) || ir_count(test, IR_LOAD, IR_ANY_VALUE))
        return;
    struct value value = walker->variables[test->kid[0]->value];
    struct interval bound = integer(walker, test->kid[1]).range, *range = &value.affine.range;
    if (!value.defined || !interval_bounded(bound) || !interval_bounded(*range) ||
        (!ir_is_signed(test->kid[0]->type) && MIN(bound.lo, range->lo) < 0))
        return;
    bool below = (test->op <= IR_LE) == truth,
         strict = (test->op == IR_LT || test->op == IR_GT) == truth;
    *range = interval_meet(*range, below ? (struct interval){-UNBOUNDED, bound.hi - strict}
                                         : (struct interval){bound.lo + strict, UNBOUNDED});
    if (range->lo <= range->hi) assign(walker, test->kid[0]->value, value);
}

static struct value choice(struct walker *walker, const ir_node *node) {
    struct affine test = integer(walker, node->kid[0]);
    if (is_constant(&test)) return evaluate(walker, node->kid[test.constant ? 1 : 2]);
    struct value sides[2];
    int mark = LENGTH(walker->log);
    walker->doubts++;
    for (int side = 0; side < 2; side++) {
        assume(walker, node->kid[0], !side);
        sides[side] = evaluate(walker, node->kid[1 + side]);
        undo(walker, mark);
        if (walker->log) arrsetlen(walker->log, (size_t)mark);
    }
    walker->doubts--;
    return join(walker, sides[0], sides[1]);
}

/* As in `i / 8`, `i >> 3` and `i & ~7`. */
static bool folds_counter(enum ir_op op, const struct affine *a, const struct affine *b) {
    int64_t stride = llabs(affine_factor(a, OUTER_DIMENSION));
    int64_t divisor = op == IR_DIV   ? b->constant
                      : op == IR_SHR ? (int64_t)1 << (b->constant & 31)
                      : op == IR_AND ? b->constant & -b->constant
                                     : 0;
    return is_constant(b) && stride && stride < divisor;
}

static struct value arithmetic(struct walker *walker, const ir_node *node) {
    enum ir_type type = node->kid[0]->type;
    if (ir_is_float(type) || (type == IR_PTR && node->op != IR_ADD)) {
        evaluate(walker, node->kid[0]);
        evaluate(walker, node->kid[1]);
        return ir_is_comparison(node->op) ? opaque(walker, IR_I32, (struct interval){0, 1})
                                          : unknown(walker, node->type);
    }
    struct affine a = integer(walker, node->kid[0]), b = integer(walker, node->kid[1]),
                  sum = affine_constant(0);
    const struct dimension *dimensions = walker->shape->dimensions;
    if (is_constant(&a) && is_constant(&b))
        return known(affine_constant(ir_fold(node->op, type, a.constant, b.constant)));
    bool linear = false;
    if (node->op == IR_ADD || node->op == IR_SUB) {
        sum = a;
        linear = affine_add(&sum, node->op == IR_ADD ? 1 : -1, &b, dimensions);
    } else if (node->op == IR_MUL && (is_constant(&a) || is_constant(&b))) {
        linear = is_constant(&a) ? affine_add(&sum, a.constant, &b, dimensions)
                                 : affine_add(&sum, b.constant, &a, dimensions);
    } else if (node->op == IR_SHL && is_constant(&b) && b.constant >= 0 && b.constant < 62) {
        linear = affine_add(&sum, (int64_t)1 << b.constant, &a, dimensions);
    }
    if (!linear) {
        struct value value =
            opaque(walker, node->type, interval_apply(node->op, type, a.range, b.range));
        if (value.affine.count)
            arrlast(walker->shape->dimensions).folded = folds_counter(node->op, &a, &b);
        return value;
    }
    if (interval_covers(interval_of_type(type), sum.range)) return known(sum);
    /* Signed overflow is undefined, so a sum with a loaded value is taken not to wrap. */
    if (!ir_is_signed(type) || only_counters(walker, &sum)) return unknown(walker, type);
    sum.range = interval_of_type(type);
    return known(sum);
}

static bool is_private(const struct program *program, const struct access *access) {
    return access->roots && program->roots[access->roots[0]].kind == ROOT_OBJECT;
}

static void record(struct walker *walker, const ir_node *node) {
    const struct program *program = walker->program;
    const struct access *access = &program->accesses[node->value];
    struct access_shape own = {
        .offset = integer(walker, node->kid[0]), .reached = true, .runs = walker->runs};
    own.exact = LENGTH(access->roots) == 1 && only_counters(walker, &own.offset) &&
                interval_bounded(own.offset.range);
    own.always = own.exact && !walker->doubts && !LENGTH(walker->leaving);
    if (own.exact && node->op == IR_LOAD)
        EACH (store, walker->stores) {
            const struct affine *stored = &walker->shape->accesses[*store].offset;
            own.covered |= program->accesses[*store].roots[0] == access->roots[0] &&
                           program->accesses[*store].node->type == node->type &&
                           stored->constant == own.offset.constant &&
                           affine_same_terms(stored, &own.offset);
        }
    if (own.always && node->op == IR_STORE && program->roots[access->roots[0]].kind == ROOT_INPUT)
        arrput(walker->stores, (int)node->value);
    walker->shape->accesses[node->value] = own;
}

static struct value evaluate(struct walker *walker, const ir_node *node) {
    if (node->count)
        walker->shape->work += walker->runs * (node->op == IR_MATH ? ir_math_table[node->value].cost
                                               : node->op == IR_DIV      ? 8
                                               : ir_is_float(node->type) ? 1
                                                                         : 0.25);
    switch (node->op) {
    case IR_CONST: return (struct value){affine_constant(node->value), ir_is_integer(node->type)};
    case IR_UNDEF: return (struct value){0};
    case IR_VAR: return walker->variables[node->value];
    case IR_OBJECT: return known(affine_constant(0));
    case IR_INPUT:
        if (node->type == IR_PTR || walker->program->inputs[node->value].shapes)
            return known(affine_constant(walker->shape->inputs[node->value]));
        return unknown(walker, node->type);
    case IR_COUNTER:
        return known((struct affine){.count = 1,
                                     .terms = {{OUTER_DIMENSION, 1}},
                                     .range = walker->shape->dimensions[OUTER_DIMENSION].range});
    case IR_LOAD:
        record(walker, node);
        if (node->type == IR_PTR &&
            !is_private(walker->program, &walker->program->accesses[node->value]))
            return known(affine_constant(0));
        return unknown(walker, node->type);
    case IR_SELECT: return choice(walker, node);
    case IR_CAST:
        if (ir_is_integer(node->type) && ir_is_integer(node->kid[0]->type)) {
            struct affine value = integer(walker, node->kid[0]);
            if (is_constant(&value))
                return known(affine_constant(ir_wrap(node->type, value.constant)));
            return interval_covers(interval_of_type(node->type), value.range)
                       ? known(value)
                       : unknown(walker, node->type);
        }
        break;
    default:
        if (node->op >= IR_ADD && node->op <= IR_GE) return arithmetic(walker, node);
    }
    for (int i = 0; i < node->count; i++) evaluate(walker, node->kid[i]);
    return unknown(walker, node->type);
}

static void forget(ir_node *node, void *context) {
    struct walker *walker = context;
    if (node->op == IR_SET && !ir_is_float(node->type))
        assign(walker, node->value, unknown(walker, node->type));
}

/* Works out a counted loop's trips, and returns its counter's value in the body. */
static struct value count_trips(struct walker *walker, const struct loop *loop,
                                struct loop_shape *own, struct affine first) {
    enum ir_type type = loop->counter->type;
    struct affine bound = integer(walker, loop->bound), distance = bound;
    struct interval step = integer(walker, loop->step).range, limits = interval_of_type(type);
    int64_t sign = step.lo > 0   ? 1
                   : step.hi < 0 ? -1
                                 : 0,
            inclusive = loop->test == IR_LE || loop->test == IR_GE;
    if (!sign || !affine_add(&distance, -1, &first, walker->shape->dimensions))
        return unknown(walker, type);
    struct interval ahead = interval_scale(distance.range, sign);
    bool towards = loop->test == IR_NE ? step.lo == sign && step.hi == sign && ahead.lo >= 0
                                       : (loop->test <= IR_LE) == (sign > 0);
    struct interval last =
        interval_add(bound.range, (struct interval){-sign * !inclusive, -sign * !inclusive});
    bool compares_as_is =
        ir_is_signed(loop->bound->type) ||
        (first.range.lo >= 0 && (sign > 0 ? bound.range.lo >= 0 || !interval_bounded(bound.range)
                                          : bound.range.lo >= 0 && last.lo + step.lo >= 0));
    bool may_wrap = (!ir_is_signed(type) || ir_size(type) < 4) &&
                    !interval_covers(limits, sign > 0 ? (struct interval){0, last.hi + step.hi}
                                                      : (struct interval){last.lo + step.lo, 0});
    if (!towards || !compares_as_is || (may_wrap && interval_bounded(last)))
        return unknown(walker, type);

    struct interval range =
        interval_meet(limits, sign > 0 ? (struct interval){first.range.lo, last.hi}
                                       : (struct interval){last.lo, first.range.hi});
    int64_t least_step = sign > 0 ? step.lo : -step.hi;
    own->most = interval_bounded(ahead) ? MAX(ahead.hi + inclusive + least_step - 1, 0) / least_step
                                        : UNBOUNDED;
    own->exact = !distance.count && step.lo == step.hi;
    own->regular = own->most < UNBOUNDED && only_counters(walker, &distance);
    own->trips = own->regular ? (double)own->most / (own->exact ? 1 : 2)
                              : (double)MIN(own->most, GUESSED_TRIPS);
    if (!own->most || step.lo != step.hi || range.lo > range.hi)
        return opaque(walker, type, range.lo > range.hi ? limits : range);
    struct affine counter =
        new_dimension(walker, (struct interval){0, own->most - (own->most < UNBOUNDED)}, true);
    if (!affine_add(&first, step.lo, &counter, walker->shape->dimensions))
        return opaque(walker, type, range);
    own->dimension = counter.terms[0].dimension;
    own->step = step.lo;
    first.range = interval_meet(first.range, range);
    return known(first);
}

static void execute(struct walker *walker, const ir_node *node);

static void execute_loop(struct walker *walker, const ir_node *node) {
    const struct loop *loop = &walker->program->loops[node->value];
    struct loop_shape *own = &walker->shape->loops[node->value];
    *own = (struct loop_shape){.dimension = -1, .most = UNBOUNDED, .trips = GUESSED_TRIPS};
    struct affine first = loop->counter ? integer(walker, loop->counter) : affine_constant(0);
    double runs = walker->runs, work = walker->shape->work;
    walker->loop = (int)node->value;
    ir_visit(loop->node, forget, walker);
    if (loop->counter) assign(walker, loop->counter->value, count_trips(walker, loop, own, first));
    int doubt = !own->exact || loop->escapes;
    walker->doubts += doubt;
    walker->runs *= own->trips;
    evaluate(walker, node->kid[0]);
    for (int i = 1; i < 3 && own->most; i++) execute(walker, node->kid[i]);
    walker->runs = runs;
    walker->doubts -= doubt;
    walker->loop = loop->parent;
    ir_visit(loop->node, forget, walker);
    own->work = walker->shape->work - work;
}

static void execute_if(struct walker *walker, const ir_node *node) {
    struct affine test = integer(walker, node->kid[0]);
    if (is_constant(&test)) {
        execute(walker, node->kid[test.constant ? 1 : 2]);
        return;
    }
    int mark = LENGTH(walker->log);
    walker->doubts++;
    for (int side = 0; side < 2; side++) {
        int start = LENGTH(walker->log);
        assume(walker, node->kid[0], !side);
        execute(walker, node->kid[1 + side]);
        undo(walker, start);
    }
    walker->doubts--;
    merge(walker, mark);
}

static void execute(struct walker *walker, const ir_node *node) {
    switch (node->op) {
    case IR_SEQ:
        for (int i = 0; i < node->count; i++) execute(walker, node->kid[i]);
        break;
    case IR_SET: assign(walker, node->value, evaluate(walker, node->kid[0])); break;
    case IR_IF: execute_if(walker, node); break;
    case IR_LOOP: execute_loop(walker, node); break;
    case IR_STORE:
    case IR_ATOMIC:
        evaluate(walker, node->kid[1]);
        record(walker, node);
        if (node->op == IR_ATOMIC) execute(walker, node->kid[2]);
        break;
    case IR_BLOCK: {
        int mark = LENGTH(walker->log);
        execute(walker, node->kid[0]);
        undo(walker, mark);
        merge(walker, mark);
        for (int i = LENGTH(walker->leaving); i--;)
            if (walker->leaving[i] == node->value) arrdelswap(walker->leaving, i);
        break;
    }
    case IR_EXIT: arrput(walker->leaving, (int)node->value); break;
    case IR_FAIL: arrput(walker->leaving, -1); /* fall through */
    default:
        for (int i = 0; i < node->count; i++) evaluate(walker, node->kid[i]);
    }
}

bool shape_matches(const struct shape *shape, const struct program *program, const int64_t *inputs,
                   int64_t trips) {
    for (int i = 0; i < LENGTH(program->inputs); i++)
        if (program->inputs[i].shapes && inputs[i] != shape->inputs[i]) return false;
    return trips == shape->trips;
}

void shape_build(struct shape *shape, const struct program *program, const int64_t *inputs,
                 int64_t trips) {
    *shape = (struct shape){.trips = trips};
    shape->inputs = ARENA_NEW(&shape->arena, int64_t, LENGTH(program->inputs));
    shape->accesses = ARENA_NEW(&shape->arena, struct access_shape, LENGTH(program->accesses));
    shape->loops = ARENA_NEW(&shape->arena, struct loop_shape, LENGTH(program->loops));
    for (int i = 0; i < LENGTH(program->inputs); i++)
        shape->inputs[i] = program->inputs[i].shapes ? inputs[i] : 0;
    for (int i = 0; i < LENGTH(program->loops); i++) shape->loops[i].dimension = -1;

    struct walker walker = {.program = program, .shape = shape, .loop = OUTERMOST};
    walker.variables = checked(calloc((size_t)program->ids + 1, sizeof *walker.variables));
    new_dimension(&walker, (struct interval){0, trips - 1}, true);
    execute(&walker, program->body->kid[IR_PROLOGUE]);
    ir_visit(program->body->kid[IR_ITERATION], forget, &walker);
    walker.runs = 1;
    execute(&walker, program->body->kid[IR_ITERATION]);
    walker.runs = 0;
    execute(&walker, program->body->kid[IR_EPILOGUE]);
    free(walker.variables);
    arrfree(walker.log);
    arrfree(walker.leaving);
    arrfree(walker.stores);
    shape_add_footprints(shape, program);
}

void shape_free(struct shape *shape) {
    arrfree(shape->dimensions);
    arrfree(shape->footprints);
    arena_free(&shape->arena);
}
