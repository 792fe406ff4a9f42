/* Rvalues. Side effects become statements, and what is returned is a pure expression. */
#include "frontend/lift.h"

static bool is_complex(const ast *node) { return node->type.kind == CXType_Complex; }

static enum ir_type scalar_type(struct lifter *lifter, CXType type) {
    enum ir_type scalar = type_is_array(type) ? IR_PTR : type_scalar(type);
    if (!scalar)
        refuse(lifter,
               "uses the type `%s`, which devices lack; use float, double or a plain integer",
               clang_getCString(clang_getTypeSpelling(type)));
    return scalar;
}

ir_node *convert(struct lifter *lifter, ir_node *value, CXType type) {
    return ir_cast(scalar_type(lifter, type), type.kind == CXType_Bool ? ir_truth(value) : value);
}

ir_node *lift_as(struct lifter *lifter, ast *node, CXType type) {
    if (type.kind == CXType_Record) return lift_value(lifter, node);
    if (type.kind == CXType_Complex) return join_parts(lifter, lift_parts(lifter, node), type);
    if (type.kind == CXType_Bool) return convert(lifter, lift_condition(lifter, node), type);
    return convert(lifter,
                   is_complex(node) ? lift_parts(lifter, node).re : lift_value(lifter, node), type);
}

ir_node *lift_before(struct lifter *lifter, ast *node, ast *later) {
    ir_node *value = lift_value(lifter, node);
    return !lifter->atomic && order_matters(node, later) ? keep(lifter, value) : value;
}

ir_node *lift_condition(struct lifter *lifter, ast *node) {
    if (!is_complex(node)) return ir_truth(lift_value(lifter, node));
    struct parts parts = lift_parts(lifter, node);
    return ir_binary(IR_OR, ir_truth(parts.re), ir_truth(parts.im));
}

ir_node *lift_constant(struct lifter *lifter, ast *node) {
    CXEvalResult result =
        ast_has_effects(node) && node->kind != CXCursor_UnaryExpr && node->kind != CXCursor_CallExpr
            ? NULL
            : clang_Cursor_Evaluate(node->cursor);
    if (!result) return NULL;
    enum ir_type type = scalar_type(lifter, node->type);
    ir_node *value = NULL;
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = ir_const(type, clang_EvalResult_getAsLongLong(result));
    if (clang_EvalResult_getKind(result) == CXEval_Float)
        value = ir_leaf(IR_CONST, type, ir_float_bits(type, clang_EvalResult_getAsDouble(result)));
    clang_EvalResult_dispose(result);
    return value;
}

enum ir_op binary_op(int clang_op) {
    static const enum ir_op ops[] = {
        [CXBinaryOperator_Mul] = IR_MUL,    [CXBinaryOperator_MulAssign] = IR_MUL,
        [CXBinaryOperator_Div] = IR_DIV,    [CXBinaryOperator_DivAssign] = IR_DIV,
        [CXBinaryOperator_Rem] = IR_REM,    [CXBinaryOperator_RemAssign] = IR_REM,
        [CXBinaryOperator_Add] = IR_ADD,    [CXBinaryOperator_AddAssign] = IR_ADD,
        [CXBinaryOperator_Sub] = IR_SUB,    [CXBinaryOperator_SubAssign] = IR_SUB,
        [CXBinaryOperator_Shl] = IR_SHL,    [CXBinaryOperator_ShlAssign] = IR_SHL,
        [CXBinaryOperator_Shr] = IR_SHR,    [CXBinaryOperator_ShrAssign] = IR_SHR,
        [CXBinaryOperator_And] = IR_AND,    [CXBinaryOperator_AndAssign] = IR_AND,
        [CXBinaryOperator_Xor] = IR_XOR,    [CXBinaryOperator_XorAssign] = IR_XOR,
        [CXBinaryOperator_Or] = IR_OR,      [CXBinaryOperator_OrAssign] = IR_OR,
        [CXBinaryOperator_LT] = IR_LT,      [CXBinaryOperator_GT] = IR_GT,
        [CXBinaryOperator_LE] = IR_LE,      [CXBinaryOperator_GE] = IR_GE,
        [CXBinaryOperator_EQ] = IR_EQ,      [CXBinaryOperator_NE] = IR_NE,
        [CXBinaryOperator_Comma] = IR_CONST};
    return ops[clang_op];
}

static ir_node *negated(ir_node *value) {
    if (!ir_is_float(value->type)) return ir_binary(IR_SUB, ir_const(value->type, 0), value);
    if (value->op != IR_CONST) return IR(IR_NEG, value->type, 0, value);
    return ir_leaf(IR_CONST, value->type,
                   ir_float_bits(value->type, -ir_float_value(value->type, value->value)));
}

static ir_node *moved(struct lifter *lifter, enum ir_op op, ast *pointer, ir_node *address,
                      ir_node *by) {
    by = ir_cast(IR_I64, by);
    return advance(lifter, pointer, address, op == IR_SUB ? negated(by) : by);
}

/* `old op right`, for compound assignment. clang has converted `right` to the computation type. */
static ir_node *updated(struct lifter *lifter, enum ir_op op, ast *target, struct place place,
                        ir_node *old, ir_node *right) {
    if (place.scalar == IR_PTR) return moved(lifter, op, target, old, right);
    bool narrow = ir_size(place.scalar) < 4 || (place.width && place.width < 32);
    enum ir_type type = op != IR_SHL && op != IR_SHR ? right->type : narrow ? IR_I32 : place.scalar;
    return convert(lifter, ir_binary(op, ir_cast(type, old), right), place.type);
}

static ir_node *assign_complex(struct lifter *lifter, ast *node, struct place place) {
    struct parts right = lift_parts(lifter, node->kids[1]);
    struct parts left = parts_at(lifter, place.address, place.type);
    if (left.re->type != right.re->type && left.re->type == IR_F32)
        left = (struct parts){ir_cast(IR_F64, left.re), ir_cast(IR_F64, left.im)};
    right = (struct parts){ir_cast(left.re->type, right.re),
                           right.im ? ir_cast(left.re->type, right.im) : NULL};
    struct parts result = complex_binary(lifter, binary_op(node->op), left, right);
    write_place(lifter, place, join_parts(lifter, result, place.type));
    return place.address;
}

static ir_node *assigned_value(struct lifter *lifter, ast *node) {
    return ast_is_binary(node, CXBinaryOperator_Assign)
               ? lift_as(lifter, node->kids[1], node->kids[0]->type)
               : lift_value(lifter, node->kids[1]);
}

/* Assignment, compound assignment, increment and decrement. */
static ir_node *assign(struct lifter *lifter, ast *node, bool wanted) {
    ast *target = node->kids[0];
    bool plain = ast_is_binary(node, CXBinaryOperator_Assign), step = ast_is_step(node);
    bool ordered = !step && !lifter->atomic && (plain || !is_complex(target)) &&
                   order_matters(target, node->kids[1]);
    ir_node *right = ordered && order_puts_value_first(node, lifter->unit->host_is_clang)
                         ? keep(lifter, assigned_value(lifter, node))
                         : NULL;
    struct place place = lift_place(lifter, target);
    bool post = step && node->op <= CXUnaryOperator_PostDec;
    if ((!plain || !place.scalar || ast_has_effects(node->kids[1])) &&
        (ordered || ir_base(place.address)->op != IR_OBJECT))
        place.address = keep(lifter, place.address);
    if (!plain && !step && is_complex(target)) return assign_complex(lifter, node, place);
    if (!plain && (!place.scalar || (!step && is_complex(node->kids[1]))))
        refuse(lifter, "updates a value of a type that devices lack");

    if (wanted && post && place.width && !ir_is_signed(place.scalar))
        refuse(lifter, "uses the value of a bit-field's `++` or `--`, whose type compilers "
                       "disagree on; make it a statement");

    if (step)
        right = ir_const(
            ir_size(place.scalar) < 4 || place.scalar == IR_PTR ? IR_I32 : place.scalar, 1);
    if (!right) right = assigned_value(lifter, node);
    ir_node *old = NULL, *value = right;
    if (!plain) {
        enum ir_op op = !step                                         ? binary_op(node->op)
                        : node->op % 2 == CXUnaryOperator_PostInc % 2 ? IR_ADD
                                                                      : IR_SUB;
        if (place.atomic) right = keep(lifter, right);
        old = read_place(lifter, place);
        if (wanted && post) old = keep(lifter, old);
        value = updated(lifter, op, target, place, old, right);
    }
    if (wanted && place.scalar && !place.atomic) value = keep(lifter, value);
    write_place(lifter, place, value);
    if (place.atomic) return post ? lifter->atomic_old : lifter->atomic_new;
    if (post) return old;
    return wanted && place.width ? keep(lifter, read_place(lifter, place)) : value;
}

/* Joins two sides, each with the statements that compute it. The values may be NULL. */
static ir_node *choose(struct lifter *lifter, ir_node *condition, ir_node *sides[2],
                       ir_node *values[2]) {
    if (values[0] && ir_is_empty(sides[0]) && ir_is_empty(sides[1]))
        return ir_select(condition, values[0], values[1]);
    int id = new_id(lifter);
    for (int i = 0; values[0] && i < 2; i++)
        sides[i] = ir_seq(2, (ir_node *[]){sides[i], ir_set(id, values[i])});
    emit(lifter, ir_if(condition, sides[0], sides[1]));
    return values[0] ? ir_leaf(IR_VAR, values[0]->type, id) : NULL;
}

static ir_node *conditional(struct lifter *lifter, ast *node) {
    ir_node *condition = lift_condition(lifter, node->kids[0]), *sides[2], *values[2] = {0};
    bool aggregate = node->type.kind == CXType_Record || is_complex(node);
    ir_node *object = aggregate ? new_object(lifter, size_of(lifter, node, 0), 0) : NULL;
    for (int i = 0; i < 2; i++) {
        ir_node **outer = open_sequence(lifter);
        if (node->type.kind == CXType_Void)
            lift_effects(lifter, node->kids[1 + i]);
        else if (aggregate)
            copy_object(lifter, object, lift_as(lifter, node->kids[1 + i], node->type), node->type);
        else
            values[i] = lift_as(lifter, node->kids[1 + i], node->type);
        sides[i] = close_sequence(lifter, outer);
    }
    ir_node *value = choose(lifter, condition, sides, values);
    return aggregate ? object : value;
}

/* libclang shows GNU's `x ?: y` as x, x twice again, and y. */
static bool is_short_conditional(const struct lifter *lifter, const ast *node) {
    if (node->kind != CXCursor_UnexposedExpr || ast_count(node) != 4) return false;
    const char *after = lifter->unit->source.plain + node->kids[0]->end;
    return node->kids[0]->begin == node->begin && after[strspn(after, " \t\r\n")] == '?' &&
           ast_scalar(node->kids[0]) && ast_scalar(node);
}

static ir_node *short_conditional(struct lifter *lifter, ast *node) {
    ir_node *first = keep(lifter, lift_value(lifter, node->kids[0])),
            **outer = open_sequence(lifter);
    ir_node *values[] = {convert(lifter, first, node->type),
                         lift_as(lifter, node->kids[3], node->type)};
    ir_node *sides[] = {ir_nothing(), close_sequence(lifter, outer)};
    return choose(lifter, ir_truth(first), sides, values);
}

static ir_node *logical(struct lifter *lifter, ast *node) {
    ir_node *left = lift_condition(lifter, node->kids[0]), *sides[2], *values[2];
    int is_or = node->op == CXBinaryOperator_LOr;
    ir_node **outer = open_sequence(lifter);
    values[is_or] = lift_condition(lifter, node->kids[1]);
    sides[is_or] = close_sequence(lifter, outer);
    values[!is_or] = ir_const(IR_I32, is_or);
    sides[!is_or] = ir_nothing();
    return choose(lifter, left, sides, values);
}

static ir_node *binary(struct lifter *lifter, ast *node) {
    ast *first = node->kids[0], *second = node->kids[1];
    if (node->op == CXBinaryOperator_Comma) {
        lift_effects(lifter, first);
        return lift_value(lifter, second);
    }
    if (node->op == CXBinaryOperator_LAnd || node->op == CXBinaryOperator_LOr)
        return logical(lifter, node);
    enum ir_op op = binary_op(node->op);
    if (is_complex(first) || is_complex(second)) {
        struct parts left = lift_parts(lifter, first), right = lift_parts(lifter, second);
        return join_parts(lifter, complex_binary(lifter, op, left, right), node->type);
    }
    ir_node *left = lift_before(lifter, first, second), *right = lift_value(lifter, second);
    if (ir_is_comparison(op)) return ir_binary(op, left, ir_cast(left->type, right));
    if (left->type == IR_PTR && right->type == IR_PTR) {
        ir_node *bytes = ir_binary(IR_SUB, ir_cast(IR_I64, left), ir_cast(IR_I64, right));
        return ir_binary(IR_DIV, bytes, size_of(lifter, first, 1));
    }
    if (left->type == IR_PTR) return moved(lifter, op, first, left, right);
    return right->type == IR_PTR ? moved(lifter, op, second, right, left)
                                 : ir_binary(op, left, right);
}

static ir_node *unary(struct lifter *lifter, ast *node) {
    ast *operand = node->kids[0];
    if (node->op == CXUnaryOperator_AddrOf) {
        if (operand->decayed) refuse(lifter, "takes the address of an array parameter");
        return lift_place(lifter, operand).address;
    }
    if (node->op == CXUnaryOperator_LNot)
        return ir_binary(IR_EQ, lift_condition(lifter, operand), ir_const(IR_I32, 0));
    if (node->op == CXUnaryOperator_Plus || node->op == CXUnaryOperator_Extension)
        return lift_value(lifter, operand);
    if (is_complex(operand)) {
        struct parts z = lift_parts(lifter, operand);
        if (node->op == CXUnaryOperator_Real) return z.re;
        if (node->op == CXUnaryOperator_Imag) return z.im;
        z = (struct parts){node->op == CXUnaryOperator_Minus ? negated(z.re) : z.re, negated(z.im)};
        return join_parts(lifter, z, node->type);
    }
    ir_node *value = lift_value(lifter, operand);
    if (node->op == CXUnaryOperator_Minus) return negated(value);
    if (node->op != CXUnaryOperator_Not) refuse(lifter, "has an operator that Yoke does not know");
    return ir_binary(IR_XOR, value, ir_const(value->type, -1));
}

static ir_node *statement_expression(struct lifter *lifter, ast *node) {
    ast *body = node->kids[0];
    bool has_value = node->type.kind != CXType_Void;
    lift_statements(lifter, body, ast_count(body) - has_value);
    return has_value ? keep(lifter, lift_value(lifter, arrlast(body->kids))) : NULL;
}

static ir_node *constant(struct lifter *lifter, ast *node) {
    const char *text = lifter->unit->source.plain + node->begin;
    bool allowed = node->kind != CXCursor_UnexposedExpr || starts_with(text, "__builtin_offsetof");
    ir_node *value = allowed ? lift_constant(lifter, node) : NULL;
    if (value) return value;
    if (node->kind == CXCursor_UnaryExpr && ast_count(node) == 1 && starts_with(text, "sizeof") &&
        node->kids[0]->end == node->end)
        return ir_cast(IR_U64, size_of(lifter, node->kids[0], 0));
    refuse(lifter, "has `%.40s`, an expression that Yoke does not know",
           source_slice(&lifter->unit->source, node->begin, node->end));
}

ir_node *lift_value(struct lifter *lifter, ast *node) {
    if (is_place(node)) return read_place(lifter, lift_place(lifter, node));
    if (ast_is_assignment(node)) return assign(lifter, node, true);
    if (node->kind == CXCursor_CStyleCastExpr || ast_is_implicit_cast(node)) {
        /* gcc spells DBL_MAX and its kin as casts of long doubles. */
        bool narrows = arrlast(node->kids)->type.kind == CXType_LongDouble && ast_scalar(node);
        ir_node *value = narrows ? lift_constant(lifter, node) : NULL;
        if (value) return value;
        if (node->type.kind != CXType_Void) return lift_as(lifter, arrlast(node->kids), node->type);
        lift_effects(lifter, arrlast(node->kids));
        return NULL;
    }
    switch (node->kind) {
    case CXCursor_ParenExpr: return lift_value(lifter, node->kids[0]);
    case CXCursor_BinaryOperator: return binary(lifter, node);
    case CXCursor_UnaryOperator: return unary(lifter, node);
    case CXCursor_ConditionalOperator: return conditional(lifter, node);
    case CXCursor_CallExpr: return lift_call(lifter, node);
    case CXCursor_StmtExpr: return statement_expression(lifter, node);
    case CXCursor_ImaginaryLiteral: {
        ir_node *part = lift_value(lifter, node->kids[0]);
        return join_parts(lifter, (struct parts){ir_const(part->type, 0), part}, node->type);
    }
    default:
        return is_short_conditional(lifter, node) ? short_conditional(lifter, node)
                                                  : constant(lifter, node);
    }
}

void lift_effects(struct lifter *lifter, ast *node) {
    node = ast_strip(node);
    if (ast_is_assignment(node)) {
        assign(lifter, node, false);
    } else if (ast_is_binary(node, CXBinaryOperator_Comma)) {
        lift_effects(lifter, node->kids[0]);
        lift_effects(lifter, node->kids[1]);
    } else if (node->kind != CXCursor_UnaryExpr) {
        lift_value(lifter, node);
    }
}
