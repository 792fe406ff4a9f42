#ifndef YOKE_ANALYSIS_REDUCTION_H
#define YOKE_ANALYSIS_REDUCTION_H

#include "ir/ir.h"

/* Whether the tree uses `target`, an IR_VAR or an IR_OBJECT, at least once and only to combine
 * other values into it with one operator. Rounding aside, the order then does not matter. */
bool reduction_find(const ir_node *tree, const ir_node *target, enum ir_combiner *combiner);

/* `if (candidate > key) { key = candidate; place = position; ... }`: an extremum, and values that
 * go with it. */
struct selection {
    ir_node *update;            /* the IR_IF, whose branch holds only stores to objects */
    const ir_node *key, *place; /* two of those stores; `place` only if it breaks ties */
    enum ir_combiner combiner, place_combiner;
    enum { TIES_FIRST, TIES_LAST, TIES_BY_PLACE } ties;
};

/* Whether the tree uses the IR_OBJECT `key`, and the objects that go with it, only in that way. */
bool selection_find(ir_node *tree, const ir_node *key, struct selection *selection);

#endif
