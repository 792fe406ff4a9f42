/* Error paths: calls that end the program. The device records their arguments, and the host makes
 * the calls through a function that is generated here. */
#include "frontend/lift.h"

/* The function that a statement calls by name, or a null cursor. */
static CXCursor callee_of(ast *statement) {
    statement = ast_strip(statement);
    if (statement->kind != CXCursor_CallExpr) return clang_getNullCursor();
    CXCursor callee = clang_getCursorReferenced(ast_strip(statement->kids[0])->cursor);
    return clang_getCursorKind(callee) == CXCursor_FunctionDecl ? callee : clang_getNullCursor();
}

/* Whether the function always ends in exit or abort. One that may longjmp does not count. */
static bool ends_program(struct unit *unit, CXCursor callee, int depth) {
    if (clang_Cursor_isNull(callee) || depth > 8) return false;
    const char *name = ast_name(callee, unit->arena);
    struct definition *definition = unit_definition(unit, name);
    if (!definition)
        return unit_is_system(unit, callee) &&
               is_one_of(name, "exit _exit _Exit quick_exit abort __assert_fail");
    if (!unit_tree(unit, definition)) return false;
    ast *body = arrlast(definition->tree->kids);
    return body->kids && !ast_contains(body, CXCursor_ReturnStmt) &&
           ends_program(unit, callee_of(arrlast(body->kids)), depth + 1);
}

static bool only_prints(struct unit *unit, CXCursor callee) {
    return !clang_Cursor_isNull(callee) &&
           is_one_of(ast_name(callee, unit->arena),
                     "printf fprintf puts fputs putchar fputc fflush MPI_Abort");
}

/* Text for an argument that the host can work out alone, or NULL. */
static const char *host_argument(struct unit *unit, ast *argument) {
    ast *bare = ast_strip(argument);
    const char *text = source_slice(&unit->source, bare->begin, bare->end);
    if (!strcmp(text, "stderr") || !strcmp(text, "stdout")) return text;
    if (!strcmp(text, "__PRETTY_FUNCTION__") && !unit->host_is_clang)
        return FORMAT(unit, "\"%s\"", unit_definition_at(unit, bare->begin)->name);
    return bare->kind == CXCursor_StringLiteral ? ast_name(bare->cursor, unit->arena) : NULL;
}

static const char *device_argument(struct lifter *lifter, ast *argument, ir_node ***values) {
    static const char *const forms[IR_TYPE_COUNT] = {NULL,
                                                     "(int)__yoke_v[%d].i",
                                                     "(int)__yoke_v[%d].i",
                                                     "(int)__yoke_v[%d].i",
                                                     "(int)__yoke_v[%d].i",
                                                     "(int)__yoke_v[%d].i",
                                                     "(unsigned)__yoke_v[%d].i",
                                                     "__yoke_v[%d].i",
                                                     "(unsigned long)__yoke_v[%d].i",
                                                     "__yoke_v[%d].f",
                                                     "__yoke_v[%d].d",
                                                     "(void *)__yoke_v[%d].p"};
    int index = LENGTH(*values) - 1;
    if (!ast_scalar(argument) || index == IR_MAX_FAIL_ARGUMENTS)
        refuse(lifter, "passes a struct, or over %d values, on an error path",
               IR_MAX_FAIL_ARGUMENTS);
    ir_node *value = keep(lifter, lift_value(lifter, argument));
    arrput(*values, value);
    return FORMAT(lifter->unit, forms[value->type], index);
}

int lift_failure(struct lifter *lifter, ast *const *statements, int count) {
    struct unit *unit = lifter->unit;
    int last = 0;
    while (last < count && only_prints(unit, callee_of(statements[last]))) last++;
    if (last == count || !ends_program(unit, callee_of(statements[last]), 0)) return 0;

    const char *name = FORMAT(unit, "__yoke_fail%u", statements[0]->begin);
    const char *text = FORMAT(unit, "static void %s(const union __yoke_value *__yoke_v) {", name);
    ir_node **values = NULL;
    arrput(values, NULL);
    for (int i = 0; i <= last; i++) {
        ast *call = ast_strip(statements[i]);
        text = FORMAT(unit, "%s %s(", text, ast_name(callee_of(call), unit->arena));
        for (int k = 1; k < ast_count(call); k++) {
            const char *argument = host_argument(unit, call->kids[k]);
            if (!argument) argument = device_argument(lifter, call->kids[k], &values);
            text = FORMAT(unit, "%s%s%s", text, k > 1 ? ", " : "", argument);
        }
        text = FORMAT(unit, "%s);", text);
    }
    if (hmgeti(unit->symbol_index, statements[0]->begin) < 0) {
        int symbol =
            unit_add_symbol(unit, FORMAT(unit, "(void *)%s", name), FORMAT(unit, "%s }", text), 0);
        hmput(unit->symbol_index, statements[0]->begin, symbol);
    }
    values[0] = ir_leaf(IR_SYMBOL, IR_PTR, hmget(unit->symbol_index, statements[0]->begin));
    emit(lifter, ir_new(IR_FAIL, IR_VOID, 0, LENGTH(values), values));
    arrfree(values);
    return last + 1;
}
