/* OpenMP's canonical loop form. */
#include "frontend/site.h"

static bool names(ast *node, unsigned decl) {
    node = ast_strip(node);
    return node->kind == CXCursor_DeclRefExpr && node->decl == decl;
}

static unsigned parse_init(ast *init, struct header *header) {
    if (init->kind == CXCursor_DeclStmt && ast_count(init) == 1) {
        header->first = ast_initialiser(init->kids[0]);
        return header->first && header->first->kind != CXCursor_InitListExpr ? init->kids[0]->decl
                                                                             : 0;
    }
    if (!ast_is_binary(init, CXBinaryOperator_Assign)) return 0;
    header->first = init->kids[1];
    return ast_strip(init->kids[0])->decl;
}

static bool parse_test(ast *test, unsigned decl, struct header *header) {
    if (test->kind != CXCursor_BinaryOperator) return false;
    enum ir_op op = binary_op(test->op);
    int side = names(test->kids[1], decl);
    if (!ir_is_comparison(op) || op == IR_EQ || !names(test->kids[side], decl)) return false;
    if (side) op = ir_mirror(op);
    header->variable = ast_strip(test->kids[side]);
    header->bound = test->kids[!side];
    enum ir_type type = ast_scalar(header->variable);
    header->form = (op == IR_GT || op == IR_GE ? FORM_DOWN : 0) |
                   (op == IR_LE || op == IR_GE ? FORM_INCLUSIVE : 0) |
                   (op == IR_NE ? FORM_UNEQUAL : 0) | (ir_is_signed(type) ? 0 : FORM_UNSIGNED);
    return type && ast_scalar(header->bound) && !ir_is_float(ast_scalar(header->bound));
}

static bool parse_step(ast *step, unsigned decl, struct header *header) {
    if (!ast_is_assignment(step) || !names(step->kids[0], decl)) return false;
    if (ast_is_step(step)) {
        header->subtracts =
            step->op == CXUnaryOperator_PostDec || step->op == CXUnaryOperator_PreDec;
        return true;
    }
    if (step->kind != CXCursor_CompoundAssignOperator) step = ast_strip(step->kids[1]);
    if (step->kind != CXCursor_BinaryOperator && step->kind != CXCursor_CompoundAssignOperator)
        return false;
    header->subtracts = binary_op(step->op) == IR_SUB;
    header->step = step->kids[names(step->kids[0], decl)];
    return (header->subtracts || binary_op(step->op) == IR_ADD) &&
           ir_is_integer(ast_scalar(header->step)) &&
           (names(step->kids[0], decl) || names(step->kids[1], decl));
}

bool header_parse(ast *loop, const struct source *source, struct header *header) {
    if (!loop || loop->kind != CXCursor_ForStmt) return false;
    struct for_parts parts = ast_for_parts(loop, source);
    *header = (struct header){.body = parts.body};
    unsigned decl =
        parts.init && parts.condition && parts.step ? parse_init(parts.init, header) : 0;
    return decl && parse_test(ast_strip(parts.condition), decl, header) &&
           parse_step(ast_strip(parts.step), decl, header);
}
