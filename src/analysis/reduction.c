#include "analysis/reduction.h"

enum { NO_MATCH = -1 };

static int mentions(const ir_node *tree, const ir_node *target) {
    return ir_count(tree, target->op, target->value) +
           (target->op == IR_VAR ? ir_count(tree, IR_SET, target->value) : 0);
}

/* Without conversions that keep order: any to a real type, and widening ones between integers. */
static const ir_node *bare(const ir_node *node) {
    while (node->op == IR_CAST) {
        enum ir_type to = node->type, from = node->kid[0]->type;
        bool widens = ir_is_integer(to) && ir_is_integer(from) && ir_size(to) > ir_size(from) &&
                      (ir_is_signed(to) || !ir_is_signed(from));
        if (!widens && !ir_is_float(to)) break;
        node = node->kid[0];
    }
    return node;
}

/* Whether `node` is the value that the statement `write` replaces. */
static bool is_old(const ir_node *node, const ir_node *write) {
    while (node->op == IR_CAST && ir_is_float(node->type) == ir_is_float(write->type) &&
           ir_size(node->type) >= ir_size(write->type))
        node = node->kid[0];
    if (node->type != write->type) return false;
    if (write->op == IR_SET) return node->op == IR_VAR && node->value == write->value;
    return node->op == IR_LOAD && ir_equal(node->kid[0], write->kid[0]);
}

static bool is_chain(const ir_node *node, enum ir_op op, const ir_node *write) {
    if (is_old(node, write)) return true;
    if (op == IR_ADD && node->op == IR_SUB) return is_chain(node->kid[0], op, write);
    return node->op == op &&
           (is_chain(node->kid[0], op, write) || is_chain(node->kid[1], op, write));
}

/* For `candidate test old ? candidate : old`, with the test's operands in either order. */
static int extremum(const ir_node *test, const ir_node *candidate, const ir_node *write,
                    bool if_true) {
    if (test->op < IR_LT || test->op > IR_GE) return NO_MATCH;
    int old = is_old(test->kid[1], write);
    if (!is_old(test->kid[old], write) || !ir_equal(bare(test->kid[!old]), bare(candidate)))
        return NO_MATCH;
    bool candidate_greater = (test->op >= IR_GT) == old;
    return candidate_greater == if_true ? IR_MAX : IR_MIN;
}

static int selection(const ir_node *value, const ir_node *write, int *reads) {
    const ir_node *test = value->kid[0];
    if (test->op == IR_NE && is_old(test->kid[0], write) && ir_is_const(test->kid[1], 0) &&
        value->type == IR_I32) {
        if (ir_is_const(value->kid[2], 0) && ir_is_comparison(value->kid[1]->op)) return IR_ALL;
        if (ir_is_const(value->kid[1], 1) && ir_is_comparison(value->kid[2]->op)) return IR_ANY;
    }
    *reads = 2;
    if (is_old(value->kid[2], write)) return extremum(test, value->kid[1], write, true);
    return is_old(value->kid[1], write) ? extremum(test, value->kid[2], write, false) : NO_MATCH;
}

static int update(const ir_node *write, int *reads) {
    const ir_node *value = write->kid[write->count - 1];
    if (value->op == IR_CAST) value = value->kid[0];
    if (value->op == IR_SELECT) return selection(value, write, reads);
    if (ir_is_float(value->type) != ir_is_float(write->type)) return NO_MATCH;
    if (value->op == IR_MATH && value->value == ir_math_find("fma") && is_old(value->kid[2], write))
        return IR_SUM;
    if (value->op == IR_MATH && value->count == 2 &&
        (is_old(value->kid[0], write) || is_old(value->kid[1], write)))
        return value->value == ir_math_find("fmax")   ? IR_MAX
               : value->value == ir_math_find("fmin") ? IR_MIN
                                                      : NO_MATCH;
    static const enum ir_combiner chains[] = {IR_SUM, IR_PRODUCT, IR_BIT_AND, IR_BIT_OR,
                                              IR_BIT_XOR};
    for (int i = 0; i < COUNT_OF(chains); i++)
        if (write->type != IR_PTR && is_chain(value, ir_combiner_op(chains[i]), write))
            return (int)chains[i];
    return NO_MATCH;
}

static bool writes(const ir_node *node, const ir_node *target) {
    if (node->op == IR_SET) return target->op == IR_VAR && node->value == target->value;
    if (node->op != IR_STORE) return false;
    for (node = node->kid[0]; node->op == IR_ADD;) node = node->kid[0];
    return node->op == IR_OBJECT && target->op == IR_OBJECT && node->value == target->value;
}

static bool check(const ir_node *node, const ir_node *target, int *found) {
    int reads = 1, combiner = NO_MATCH;
    if (writes(node, target))
        combiner = update(node, &reads);
    else if (node->op == IR_IF && ir_is_empty(node->kid[2]) && node->kid[1]->count == 1 &&
             writes(node->kid[1]->kid[0], target)) {
        const ir_node *write = node->kid[1]->kid[0];
        combiner = extremum(node->kid[0], write->kid[write->count - 1], write, true);
    }
    if (combiner != NO_MATCH) {
        bool agrees = *found == NO_MATCH || *found == combiner;
        *found = combiner;
        return agrees && mentions(node, target) == reads + 1;
    }
    if (writes(node, target) || (node->op == target->op && node->value == target->value))
        return false;
    for (int i = 0; i < node->count; i++)
        if (!check(node->kid[i], target, found)) return false;
    return true;
}

bool reduction_find(const ir_node *tree, const ir_node *target, enum ir_combiner *combiner) {
    int found = NO_MATCH;
    if (!check(tree, target, &found) || found == NO_MATCH) return false;
    *combiner = found;
    return true;
}

/* For `candidate == key && position < place`. Returns the store to `place`, or NULL. */
static const ir_node *tie_break(const ir_node *test, const ir_node *stores, const ir_node *key,
                                enum ir_combiner *combiner) {
    if (test->op != IR_SELECT || test->kid[0]->op != IR_EQ || !ir_is_const(test->kid[2], 0))
        return NULL;
    int old = is_old(test->kid[0]->kid[1], key);
    if (!is_old(test->kid[0]->kid[old], key) ||
        !ir_equal(bare(test->kid[0]->kid[!old]), bare(key->kid[1])))
        return NULL;
    for (int i = 0; i < stores->count; i++) {
        int found = extremum(test->kid[1], stores->kid[i]->kid[1], stores->kid[i], true);
        if (found == NO_MATCH || !ir_is_integer(stores->kid[i]->type)) continue;
        *combiner = found;
        return stores->kid[i];
    }
    return NULL;
}

static bool match_selection(ir_node *node, const ir_node *key, struct selection *selection) {
    if (node->op != IR_IF || !ir_is_empty(node->kid[2])) return false;
    ir_node *test = node->kid[0], *stores = node->kid[1];
    /* A first look at the key, as before a critical section, changes nothing. */
    if (stores->count == 1 && match_selection(stores->kid[0], key, selection))
        return extremum(test, selection->key->kid[1], selection->key, true) ==
                   (int)selection->combiner &&
               mentions(test, key) == 1 &&
               (test->op == IR_LE || test->op == IR_GE || selection->ties == TIES_FIRST);
    *selection = (struct selection){.update = node};
    for (int i = 0; i < stores->count; i++) {
        if (stores->kid[i]->op != IR_STORE || stores->kid[i]->kid[0]->op != IR_OBJECT) return false;
        if (writes(stores->kid[i], key)) selection->key = stores->kid[i];
    }
    if (!selection->key || stores->count < 2 || mentions(stores, key) != 1) return false;
    if (test->op == IR_SELECT && ir_is_const(test->kid[1], 1)) {
        selection->ties = TIES_BY_PLACE;
        selection->place =
            tie_break(test->kid[2], stores, selection->key, &selection->place_combiner);
        test = test->kid[0];
        if (!selection->place || test->op == IR_LE || test->op == IR_GE) return false;
    } else if (test->op == IR_LE || test->op == IR_GE) {
        selection->ties = TIES_LAST;
    }
    int combiner = extremum(test, selection->key->kid[1], selection->key, true);
    selection->combiner = combiner;
    return combiner != NO_MATCH && mentions(test, key) == 1;
}

static ir_node *find_selection(ir_node *node, const ir_node *key, struct selection *selection) {
    if (match_selection(node, key, selection)) return node;
    for (int i = 0; i < node->count; i++) {
        ir_node *found = find_selection(node->kid[i], key, selection);
        if (found) return found;
    }
    return NULL;
}

bool selection_find(ir_node *tree, const ir_node *key, struct selection *selection) {
    const ir_node *whole = find_selection(tree, key, selection);
    if (!whole || mentions(whole, key) != mentions(tree, key)) return false;
    const ir_node *stores = selection->update->kid[1];
    for (int i = 0; i < stores->count; i++)
        if (stores->kid[i] != selection->key &&
            mentions(tree, stores->kid[i]->kid[0]) != 1 + (stores->kid[i] == selection->place))
            return false;
    return true;
}
