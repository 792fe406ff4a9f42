#ifndef YOKE_ANALYSIS_REDUCTION_H
#define YOKE_ANALYSIS_REDUCTION_H

#include "ir/ir.h"

/* Whether the tree uses `target`, an IR_VAR or an IR_OBJECT, at least once and only to combine
 * other values into it with one operator. Rounding aside, the order then does not matter. */
bool reduction_find(const ir_node *tree, const ir_node *target, enum ir_combiner *combiner);

#endif
