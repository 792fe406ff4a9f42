/* Which variables may be read later. It may call a variable live that is not. */
#include "analysis/program.h"
#include "analysis/reduction.h"

struct liveness {
    struct program *program;
    size_t words;
    struct arena arena;
    struct {
        const ir_node *key;
        uint64_t *value;
    } *sets;          /* at a loop's head, or after a block */
    uint64_t **exits; /* by block id */
    bool changed, final;
};

static bool has(const uint64_t *set, int64_t id) { return set[id / 64] >> id % 64 & 1; }

static uint64_t *copy_of(const struct liveness *liveness, const uint64_t *set) {
    return memcpy(checked(malloc(liveness->words * 8)), set, liveness->words * 8);
}

static bool add_all(const struct liveness *liveness, uint64_t *to, const uint64_t *from) {
    uint64_t added = 0;
    for (size_t i = 0; i < liveness->words; i++) {
        added |= from[i] & ~to[i];
        to[i] |= from[i];
    }
    return added;
}

static void add_use(ir_node *node, void *set) {
    if (node->op == IR_VAR) ((uint64_t *)set)[node->value / 64] |= (uint64_t)1 << node->value % 64;
}

static uint64_t *kept_set(struct liveness *liveness, const ir_node *node) {
    if (hmgeti(liveness->sets, node) < 0) {
        uint64_t *set = ARENA_NEW(&liveness->arena, uint64_t, liveness->words);
        hmput(liveness->sets, node, set);
    }
    return hmget(liveness->sets, node);
}

struct carrying {
    struct loop *loop;
    const uint64_t *head, *after;
};

static void note_carried(ir_node *node, void *context) {
    const struct carrying *carrying = context;
    struct loop *loop = carrying->loop;
    if (node->op != IR_SET || !has(carrying->head, node->value)) return;
    loop->leaves_values |= has(carrying->after, node->value);
    if (loop->counter && node->value == loop->counter->value) {
        loop->isolated &= !has(carrying->after, node->value);
        return;
    }
    EACH (sum, loop->sums)
        if (sum->id == node->value) return;
    struct sum sum = {(int)node->value, node->type, IR_SUM};
    if (loop->isolated &&
        reduction_find(loop->node, &(ir_node){.op = IR_VAR, .value = node->value}, &sum.combiner))
        arrput(loop->sums, sum);
    else
        loop->isolated = false;
}

static void flow(struct liveness *liveness, ir_node *node, uint64_t *live);

static void flow_loop(struct liveness *liveness, ir_node *node, uint64_t *live) {
    uint64_t *head = kept_set(liveness, node), *after = copy_of(liveness, live);
    ir_visit(node->kid[0], add_use, live);
    liveness->changed |= add_all(liveness, head, live);
    add_all(liveness, live, head);
    flow(liveness, node->kid[2], live);
    flow(liveness, node->kid[1], live);
    liveness->changed |= add_all(liveness, head, live);
    add_all(liveness, live, head);
    if (liveness->final && liveness->program->loops) {
        struct loop *loop = &liveness->program->loops[node->value];
        loop->isolated = !loop->escapes;
        loop->leaves_values = loop->escapes;
        ir_visit(node, note_carried, &(struct carrying){loop, head, after});
    }
    free(after);
}

static void flow_set(struct liveness *liveness, ir_node *node, uint64_t *live) {
    if (!has(live, node->value)) {
        /* Numbered loops and accesses must stay as they are. */
        if (liveness->final && !liveness->program->loops) *node = (ir_node){.op = IR_SEQ};
        return;
    }
    if (node->kid[0]->op == IR_UNDEF && node->kid[0]->flags & IR_WRITE_FIRST)
        program_refuse(liveness->program, "a private variable may carry a value from one iteration "
                                          "to the next; set it at the top of the loop");
    live[node->value / 64] &= ~((uint64_t)1 << node->value % 64);
    ir_visit(node->kid[0], add_use, live);
}

/* Turns the set after a statement into the set before it. */
static void flow(struct liveness *liveness, ir_node *node, uint64_t *live) {
    switch (node->op) {
    case IR_SEQ:
        for (int i = node->count; i--;) flow(liveness, node->kid[i], live);
        break;
    case IR_SET: flow_set(liveness, node, live); break;
    case IR_LOOP: flow_loop(liveness, node, live); break;
    case IR_IF: {
        uint64_t *other = copy_of(liveness, live);
        flow(liveness, node->kid[1], live);
        flow(liveness, node->kid[2], other);
        add_all(liveness, live, other);
        free(other);
        ir_visit(node->kid[0], add_use, live);
        break;
    }
    case IR_BLOCK:
        liveness->exits[node->value] = copy_of(liveness, live);
        flow(liveness, node->kid[0], live);
        free(liveness->exits[node->value]);
        break;
    case IR_EXIT: memcpy(live, liveness->exits[node->value], liveness->words * 8); break;
    case IR_ATOMIC: flow(liveness, node->kid[2], live); /* fall through */
    default: ir_visit(node, add_use, live);
    }
}

static ir_node *tidy(ir_node *node, void *context) {
    (void)context;
    return ir_refold(node);
}

void pass_liveness(struct program *program) {
    struct liveness liveness = {.program = program, .words = (size_t)program->ids / 64 + 1};
    liveness.exits = ARENA_NEW(&liveness.arena, uint64_t *, program->ids);
    ir_node **part = program->body->kid;
    uint64_t *head = kept_set(&liveness, program->body);
    ir_visit(part[IR_EPILOGUE], add_use, head);
    for (bool done = false; !done;) {
        liveness.changed = false;
        uint64_t *live = ARENA_NEW(&liveness.arena, uint64_t, liveness.words);
        flow(&liveness, part[IR_EPILOGUE], live);
        add_all(&liveness, live, head);
        flow(&liveness, part[IR_ITERATION], live);
        liveness.changed |= add_all(&liveness, head, live);
        add_all(&liveness, live, head);
        flow(&liveness, part[IR_PROLOGUE], live);
        done = liveness.final;
        liveness.final = !liveness.changed;
    }
    for (int i = 0; i < 3 && !program->loops; i++) part[i] = ir_rewrite(part[i], tidy, NULL);
    hmfree(liveness.sets);
    arena_free(&liveness.arena);
}
