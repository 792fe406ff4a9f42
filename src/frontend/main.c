/* yoke-front: turns preprocessed C into C that carries its loops' IR and calls the runtime.
 *
 *   yoke-front INPUT OUTPUT [--explain] [host compiler flags]
 *
 * It writes no OUTPUT if the file has nothing for a device. It is a program of its own so that a
 * crash costs only this file's offloading, and so that yokecc need not load libclang to link. */
#include "frontend/site.h"
#include "util/file.h"

#include <errno.h>

/* The last flag that starts so, or NULL. */
static const char *last_flag(char **flags, const char *prefix) {
    const char *found = NULL;
    for (; *flags; flags++)
        if (starts_with(*flags, prefix)) found = *flags;
    return found;
}

static long macro_number(struct unit *unit, const char *name) {
    const char *value = source_macro(&unit->source, name);
    return value ? strtol(value, NULL, 0) : 0;
}

/* Why no loop of this file can move, or NULL. */
static const char *unsupported(struct unit *unit, char **flags) {
    static const char *const changes_meaning[] = {
        "-fsingle-precision-constant", "-ftrapv",        "-fsso-struct",  "-mms-bitfields",
        "-funsigned-bitfields",        "-fexec-charset", "-fpack-struct", "-mlong-double"};
    if (!macro_number(unit, "__x86_64__") || !macro_number(unit, "__LP64__"))
        return "the target is not x86-64";
    if (macro_number(unit, "__FLT_EVAL_METHOD__") % 16)
        return "the host computes in extended precision";
    if (strstr(unit->source.text, "scalar_storage_order"))
        return "scalar_storage_order changes how structs are stored";
    for (int i = 0; i < COUNT_OF(changes_meaning); i++)
        if (last_flag(flags, changes_meaning[i]))
            return FORMAT(unit, "%s changes what C means", changes_meaning[i]);
    return NULL;
}

static unsigned license(struct unit *unit, char **flags) {
    if (unit->source.has_float_pragma) return 0;
    const char *contract = last_flag(flags, "-ffp-contract=");
    bool by_default = unit->host_is_clang || (macro_number(unit, "__OPTIMIZE__") &&
                                              !macro_number(unit, "__STRICT_ANSI__"));
    bool fuses = macro_number(unit, "__FMA__") &&
                 (contract ? strcmp(contract, "-ffp-contract=off") != 0 : by_default);
    return macro_number(unit, "__FAST_MATH__") ? IR_FUSE | IR_FAST_MATH : fuses ? IR_FUSE : 0;
}

static void parse(struct unit *unit, char **flags) {
    static const char *const shared[] = {"-fshort-enums", "-fshort-wchar", "-fms-extensions",
                                         "-fgnu89-inline"};
    const char *chosen[COUNT_OF(shared) + 2];
    long version = macro_number(unit, "__STDC_VERSION__");
    int count = 0;
    chosen[count++] = FORMAT(unit, "-std=%s%s", macro_number(unit, "__STRICT_ANSI__") ? "c" : "gnu",
                             version < 199901    ? "89"
                             : version <= 201710 ? "17"
                                                 : "2x");
    if (macro_number(unit, "__CHAR_UNSIGNED__")) chosen[count++] = "-funsigned-char";
    for (int i = 0; i < COUNT_OF(shared); i++)
        if (last_flag(flags, shared[i])) chosen[count++] = shared[i];
    unit_parse(unit, chosen, count);
}

/* Marks a function and all that it calls as needed. Returns whether they can all be lifted. */
static bool reach(struct unit *unit, const ir_node *node, bool *needed) {
    bool whole = true;
    if (node->op == IR_CALL) {
        const struct ir_function *callee = &unit->ir.functions[node->value];
        whole = !callee->refusal;
        if (!needed[node->value] && callee->body) {
            needed[node->value] = true;
            whole = reach(unit, callee->body, needed);
        }
    }
    for (int i = 0; i < node->count; i++) whole &= reach(unit, node->kid[i], needed);
    return whole;
}

/* Offers this file's functions to other files' loops. Returns whether any can serve. */
static bool export_functions(struct unit *unit) {
    EACH (definition, unit->definitions)
        if (clang_getCursorLinkage(definition->cursor) == CXLinkage_External &&
            strcmp(definition->name, "main") != 0 &&
            !clang_Cursor_isFunctionInlined(definition->cursor) &&
            !unit_is_system(unit, definition->cursor)) {
            int index = unit_function(unit, definition->name);
            unit->ir.functions[index].exported = true;
        }
    lift_pending(unit);
    bool any = false, *needed = ARENA_NEW(unit->arena, bool, LENGTH(unit->ir.functions));
    EACH (function, unit->ir.functions)
        if (function->exported && function->body) any |= reach(unit, function->body, needed);
    return any;
}

int main(int argc, char **argv) {
    if (argc < 3) fatal("usage: yoke-front INPUT OUTPUT [--explain] [FLAG...]");
    char **flags = argv + 3;
    size_t size = 0;
    char *text = file_read(argv[1], &size);
    if (!text || size > INT_MAX)
        fatal("cannot read %s: %s", argv[1], text ? "it is over 2 GB" : strerror(errno));

    static struct unit unit;
    unit.arena = &unit.source.arena;
    source_scan(&unit.source, text, size, last_flag(flags, "-g3") || last_flag(flags, "-ggdb3"));
    ir_use_arena(unit.arena);
    const char *obstacle = unsupported(&unit, flags);
    if (obstacle) fatal("%s", obstacle);
    unit.host_is_clang = macro_number(&unit, "__clang__");
    unit.ir.license = license(&unit, flags);
    if (!source_macro(&unit.source, "_OPENMP")) CLEAR(unit.source.directives);
    parse(&unit, flags);
    struct site *sites = sites_find(&unit);
    bool exports = export_functions(&unit);
    if (last_flag(flags, "--explain"))
        EACH (site, sites) site_explain(site);
    if (!exports && !unit.source.edits) return 0;

    unit_embed(&unit);
    FILE *out = fopen(argv[2], "w");
    if (out) source_write(&unit.source, out);
    if (!out || fclose(out)) fatal("cannot write %s: %s", argv[2], strerror(errno));
    return 0;
}
