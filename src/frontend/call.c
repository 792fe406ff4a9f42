/* Calls: of the program's functions, and of the parts of libc that devices have. */
#include "frontend/lift.h"

#include <math.h>

/* The order is the host compiler's, for the sake of arguments with side effects. */
static void lift_arguments(struct lifter *lifter, ast *call, ir_node **values) {
    for (int i = 1; i < ast_count(call); i++) {
        int at = lifter->unit->host_is_clang ? i : ast_count(call) - i;
        values[at - 1] = lift_before(lifter, call->kids[at], call);
    }
}

/* sincos(x, &sine, &cosine), or modf(x, &whole). */
static ir_node *two_results(struct lifter *lifter, ast *call) {
    ir_node *arguments[3] = {0};
    if (ast_count(call) < 3 || ast_count(call) > 4) return NULL;
    lift_arguments(lifter, call, arguments);
    ir_node *x = keep(lifter, arguments[0]), *zero = real(x->type, 0);
    if (arguments[2]) {
        emit(lifter, ir_store(arguments[1], math("sin", x, NULL)));
        emit(lifter, ir_store(arguments[2], math("cos", x, NULL)));
        return zero;
    }
    ir_node *whole = keep(lifter, math("trunc", x, NULL));
    emit(lifter, ir_store(arguments[1], whole));
    return math("copysign",
                ir_select(ir_binary(IR_EQ, x, whole), zero, ir_binary(IR_SUB, x, whole)), x);
}

static ir_node *lift_frexp(struct lifter *lifter, ast *call) {
    ir_node *arguments[2] = {0};
    lift_arguments(lifter, call, arguments);
    ir_node *x = keep(lifter, arguments[0]), *zero = ir_const(IR_I32, 0);
    ir_node *above = ir_binary(IR_ADD, ir_cast(IR_I32, math("logb", x, NULL)), ir_const(IR_I32, 1));
    ir_node *exponent = keep(
        lifter, ir_select(ir_binary(IR_AND, classify("isfinite", x), ir_truth(x)), above, zero));
    emit(lifter, ir_store(arguments[1], exponent));
    return math("ldexp", x, ir_binary(IR_SUB, zero, exponent));
}

/* Whether all that matters of a value is whether it is zero. */
static bool is_only_tested(ast *node) {
    const ast *user = ast_user(node);
    if (ast_is_binary(user, CXBinaryOperator_EQ) || ast_is_binary(user, CXBinaryOperator_NE)) {
        CXEvalResult other =
            clang_Cursor_Evaluate(user->kids[ast_strip(user->kids[0]) == node]->cursor);
        bool zero = other && clang_EvalResult_getKind(other) == CXEval_Int &&
                    !clang_EvalResult_getAsLongLong(other);
        clang_EvalResult_dispose(other);
        return zero;
    }
    if (user->kind == CXCursor_IfStmt || user->kind == CXCursor_ConditionalOperator)
        return ast_strip(user->kids[0]) == node;
    return ast_is_unary(user, CXUnaryOperator_LNot) || ast_is_binary(user, CXBinaryOperator_LAnd) ||
           ast_is_binary(user, CXBinaryOperator_LOr);
}

static ir_node *lift_signbit(struct lifter *lifter, ast *call) {
    if (!is_only_tested(call))
        refuse(lifter,
               "uses the value of `signbit`, which compilers disagree on; write `!!signbit`");
    ir_node *x = lift_value(lifter, call->kids[1]);
    ir_node *bits = ir_bitcast(ir_integer_type(ir_size(x->type), true), x);
    return ir_binary(IR_LT, bits, ir_const(bits->type, 0));
}

/* NULL if devices do not have the function. */
static ir_node *library_call(struct lifter *lifter, ast *call, const char *name) {
    if (starts_with(name, "__builtin_")) name += 10;
    if (is_one_of(name, "inf inff huge_val huge_valf")) return lift_constant(lifter, call);
    /* Only digits give a NaN a payload. */
    if (is_one_of(name, "nan nanf") && ast_count(call) == 2) {
        ast *text = ast_strip(call->kids[1]);
        bool plain = text->kind == CXCursor_StringLiteral &&
                     !strpbrk(ast_name(text->cursor, lifter->unit->arena), "0123456789");
        return plain ? real(ast_scalar(call), NAN) : lift_constant(lifter, call);
    }
    if (is_one_of(name, "expect assume_aligned")) return lift_as(lifter, call->kids[1], call->type);
    if (is_one_of(name, "unreachable") ||
        (is_one_of(name, "prefetch") && !ast_has_effects(call->kids[1])))
        return ir_const(IR_I32, 0);
    if (is_one_of(name, "memcpy memset") && ast_count(call) == 4)
        return lift_memory_call(lifter, call, is_one_of(name, "memset"));
    if (is_one_of(name, "sincos sincosf modf modff")) return two_results(lifter, call);
    bool of_real = ast_count(call) > 1 && ir_is_float(ast_scalar(call->kids[1]));
    if (is_one_of(name, "frexp frexpf") && of_real && ast_count(call) == 3)
        return lift_frexp(lifter, call);
    if (is_one_of(name, "signbit signbitf") && of_real) return lift_signbit(lifter, call);
    ir_node *value = lift_complex_call(lifter, call, name), **arguments = NULL;
    if (value || ast_count(call) < 2) return value;
    for (int i = 1; i < ast_count(call); i++)
        if (!ast_scalar(call->kids[i]) || ast_scalar(call->kids[i]) == IR_PTR) return NULL;
    arrsetlen(arguments, arrlenu(call->kids) - 1);
    lift_arguments(lifter, call, arguments);
    if (!ir_is_float(arguments[0]->type))
        value = integer_function(name, keep(lifter, arguments[0]));
    else
        value = math_function(lifter, name, arguments);
    if (!value && ir_is_float(arguments[0]->type))
        value = classify(name, keep(lifter, arguments[0]));
    arrfree(arguments);
    return value ? convert(lifter, value, call->type) : NULL;
}

static ir_node *program_call(struct lifter *lifter, ast *call, const char *name) {
    if (lifter->unit->source.has_variants)
        refuse(lifter, "calls `%s`, which `omp declare variant` may replace", name);
    bool has_result = call->type.kind != CXType_Void;
    ir_node *node =
        ir_new(IR_CALL, IR_VOID, unit_function(lifter->unit, name), ast_count(call), NULL);
    lift_arguments(lifter, call, node->kid + 1);
    for (int i = 1; i < node->count; i++) node->kid[i] = keep(lifter, node->kid[i]);
    node->kid[0] =
        has_result ? new_object(lifter, size_of(lifter, call, 0), 0) : ir_const(IR_PTR, 0);
    node->flags = order_is_open(call) ? IR_UNORDERED : 0;
    emit(lifter, node);
    return has_result ? read_place(lifter, place_at(node->kid[0], call->type)) : NULL;
}

ir_node *lift_call(struct lifter *lifter, ast *call) {
    CXCursor callee = clang_getCursorReferenced(ast_strip(call->kids[0])->cursor);
    if (clang_getCursorKind(callee) != CXCursor_FunctionDecl ||
        ast_strip(call->kids[0])->kind != CXCursor_DeclRefExpr)
        refuse(lifter, "calls through a function pointer; call the function by name");
    if (call->type.kind == CXType_Void && lift_failure(lifter, &call, 1)) return NULL;
    struct unit *unit = lifter->unit;
    const char *name = ast_name(callee, unit->arena);
    const struct definition *definition = unit_definition(unit, name);
    bool in_library = starts_with(name, "__builtin_") || starts_with(name, "__sync_") ||
                      unit_is_system(unit, callee);
    if (in_library && (!definition || unit_is_system(unit, definition->cursor))) {
        ir_node **outer = open_sequence(lifter), *value = library_call(lifter, call, name);
        ir_node *statements = close_sequence(lifter, outer);
        if (value) {
            emit(lifter, statements);
            return value;
        }
        if (starts_with(name, "omp_"))
            refuse(lifter,
                   "calls `%s`, whose answer belongs to CPU threads; use a reduction or a variable "
                   "of the loop's own",
                   name);
        if (!definition || clang_Cursor_isVariadic(callee))
            refuse(lifter, "calls `%s`, which devices do not have; move the call out of the loop",
                   name);
    }
    if (!definition && unit_may_rebind(unit, callee))
        refuse(lifter, "calls `%s`, which is declared weak or under another name", name);
    return program_call(lifter, call, name);
}
