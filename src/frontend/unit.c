#include "frontend/unit.h"

#include "runtime/abi.h"

#include <ctype.h>

#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(...) QUOTE(__VA_ARGS__)

static void add_entry(struct unit *unit, int id, const struct symbol *symbol) {
    source_edit(&unit->source, symbol->at, symbol->at, 1 + unit->entries,
                FORMAT(unit,
                       "%s static struct __yoke_symbol __yoke_entry%d __attribute__((used, retain, "
                       "aligned(8), section(\"yoke_symbols\"))) = {&__yoke_ir, %d, %s, %ldUL};",
                       symbol->support, unit->entries, id, symbol->address, symbol->size));
    unit->entries++;
}

/* 0 if the object may be larger than its type says. */
static int64_t known_size(CXType type) {
    CXCursor *fields = type.kind == CXType_Record ? type_fields(type) : NULL;
    bool flexible = fields && type_size(clang_getCursorType(arrlast(fields))) <= 0;
    return flexible ? 0 : MAX(type_size(type), 0);
}

static struct symbol variable_symbol(struct unit *unit, CXCursor declaration, unsigned at) {
    return (struct symbol){FORMAT(unit, "&%s", ast_name(declaration, unit->arena)), "", at,
                           known_size(clang_getCanonicalType(clang_getCursorType(declaration)))};
}

static bool is_threadprivate(struct unit *unit, CXCursor declaration) {
    EACH (directive, unit->source.directives)
        if (directive->construct & OMP_THREADPRIVATE &&
            directive_lists(directive, "threadprivate", ast_name(declaration, unit->arena)))
            return true;
    return clang_getCursorTLSKind(declaration) != CXTLS_None;
}

static void list_if_large(struct unit *unit, CXCursor declaration, unsigned at) {
    if (!clang_Cursor_hasVarDeclGlobalStorage(declaration) ||
        clang_Cursor_hasVarDeclExternalStorage(declaration))
        return;
    CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    if (known_size(type) < LARGE_OBJECT || is_threadprivate(unit, declaration) ||
        clang_isVolatileQualifiedType(type))
        return;
    struct symbol symbol = variable_symbol(unit, declaration, at);
    add_entry(unit, clang_isConstQualifiedType(type) ? SYMBOL_TABLE : SYMBOL_ARRAY, &symbol);
}

/* Lists large static locals, and notes what else the runtime must know of a function. */
static void survey_function(struct unit *unit, const ast *node) {
    if (node->kind == CXCursor_CallExpr && !strncmp(unit->source.plain + node->begin, "fe", 2) &&
        is_one_of(ast_name(node->cursor, unit->arena), "fetestexcept fegetexceptflag"))
        add_entry(unit, SYMBOL_TESTS_FLAGS, &(struct symbol){"0", "", unit->source.size, 0});
    if (node->kind == CXCursor_VarDecl) list_if_large(unit, node->cursor, node->parent->end);
    EACH (kid, node->kids) survey_function(unit, *kid);
}

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
    (void)parent;
    struct unit *unit = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_VarDecl) list_if_large(unit, cursor, unit->source.size);
    if (kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
        CXSourceRange extent = clang_getCursorExtent(cursor);
        struct definition definition = {.cursor = cursor,
                                        .name = ast_name(cursor, unit->arena),
                                        .begin = ast_offset(clang_getRangeStart(extent)),
                                        .end = ast_offset(clang_getRangeEnd(extent))};
        shput(unit->definition_index, definition.name, LENGTH(unit->definitions));
        arrput(unit->definitions, definition);
    }
    return CXChildVisit_Continue;
}

struct lookup {
    const char *name;
    long long value;
    bool found, ambiguous;
};

static enum CXChildVisitResult find_constant(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    struct lookup *lookup = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (!clang_isDeclaration(kind)) return CXChildVisit_Recurse;
    CXString spelling = clang_getCursorSpelling(cursor);
    if (kind != CXCursor_FieldDecl && !strcmp(clang_getCString(spelling), lookup->name)) {
        lookup->ambiguous |= lookup->found || kind != CXCursor_EnumConstantDecl;
        lookup->found = true;
        lookup->value = clang_getEnumConstantDeclValue(cursor);
    }
    clang_disposeString(spelling);
    return CXChildVisit_Recurse;
}

/* Puts a number in `collapse(NAME)`, if the file declares that name only once. */
static void resolve_collapses(struct unit *unit, CXCursor file) {
    struct {
        const char *key, *value;
    } *numbers = NULL;
    EACH (directive, unit->source.directives) {
        struct clause *clause = directive_clause(directive, "collapse");
        if (!clause || !clause->argument || isdigit((unsigned char)*clause->argument)) continue;
        struct lookup lookup = {.name = clause->argument};
        if (shgeti(numbers, lookup.name) < 0) {
            clang_visitChildren(file, find_constant, &lookup);
            shput(numbers, lookup.name,
                  lookup.found && !lookup.ambiguous ? FORMAT(unit, "%lld", lookup.value)
                                                    : lookup.name);
        }
        clause->argument = shget(numbers, lookup.name);
    }
    shfree(numbers);
}

void unit_parse(struct unit *unit, const char *const *flags, int count) {
    static const char *const fixed[] = {"-xc",
                                        "-undef",
                                        "-nostdinc",
                                        "-w",
                                        "-Wno-everything",
                                        "-ferror-limit=0",
                                        "-fno-spell-checking",
                                        "-fbracket-depth=1024",
                                        "-D_Float32=float",
                                        "-D_Float64=double",
                                        "-D_Float32x=double",
                                        "-D_Float64x=long double",
                                        "-D_Float128=__float128",
                                        "-D__malloc__(...)=__malloc__"};
    const char **arguments = NULL;
    /* Under clang, libc has already defined the _FloatN names as typedefs. */
    for (int i = 0; i < COUNT_OF(fixed); i++)
        if (!unit->host_is_clang || !strstr(fixed[i], "_Float")) arrput(arguments, fixed[i]);
    for (int i = 0; i < count; i++) arrput(arguments, flags[i]);
    struct CXUnsavedFile file = {"input.c", unit->source.plain, unit->source.size};
    CXTranslationUnit parsed =
        clang_parseTranslationUnit(clang_createIndex(0, 0), file.Filename, arguments,
                                   LENGTH(arguments), &file, 1, CXTranslationUnit_KeepGoing);
    arrfree(arguments);
    if (!parsed) fatal("libclang cannot parse with these options");
    for (unsigned i = 0, total = clang_getNumDiagnostics(parsed); i < total; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parsed, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            arrput(unit->errors, ast_offset(clang_getDiagnosticLocation(diagnostic)));
        clang_disposeDiagnostic(diagnostic);
    }
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), add_declaration, unit);
    resolve_collapses(unit, clang_getTranslationUnitCursor(parsed));
    EACH (definition, unit->definitions)
        if (!unit_is_system(unit, definition->cursor) && unit_tree(unit, definition))
            survey_function(unit, definition->tree);
}

bool unit_is_system(const struct unit *unit, CXCursor declaration) {
    return source_locate(&unit->source, ast_offset(clang_getCursorLocation(declaration))).system;
}

struct attribute_search {
    const char *text;
    bool found;
};

/* A declaration has the attributes of those before it too. */
static enum CXChildVisitResult find_attribute(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    struct attribute_search *search = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (!clang_isAttribute(kind)) return CXChildVisit_Continue;
    const char *name = search->text + ast_offset(clang_getCursorLocation(cursor));
    name += strspn(name, "_");
    search->found |= kind == CXCursor_AsmLabelAttr || starts_with(name, "weak");
    return CXChildVisit_Continue;
}

bool unit_may_rebind(struct unit *unit, CXCursor function) {
    struct attribute_search search = {unit->source.plain, false};
    if (clang_Cursor_hasAttrs(function)) clang_visitChildren(function, find_attribute, &search);
    return search.found || shgeti(unit->source.rebound, ast_name(function, unit->arena)) >= 0;
}

struct definition *unit_definition(struct unit *unit, const char *name) {
    ptrdiff_t at = shgeti(unit->definition_index, name);
    return at < 0 ? NULL : &unit->definitions[unit->definition_index[at].value];
}

static int by_offset(const void *offset, const void *item) {
    const struct definition *definition = item;
    return (*(const unsigned *)offset >= definition->end) -
           (*(const unsigned *)offset < definition->begin);
}

struct definition *unit_definition_at(struct unit *unit, unsigned offset) {
    return unit->definitions ? bsearch(&offset, unit->definitions, arrlenu(unit->definitions),
                                       sizeof *unit->definitions, by_offset)
                             : NULL;
}

/* clang drops what it cannot parse, and every use of a declaration that it could not parse. */
static bool has_gaps(const ast *node) {
    if (node->kind == CXCursor_DeclRefExpr &&
        clang_isInvalidDeclaration(clang_getCursorReferenced(node->cursor)))
        return true;
    if (clang_isExpression(node->kind) && node->type.kind == CXType_Dependent) return true;
    EACH (kid, node->kids)
        if (has_gaps(*kid)) return true;
    return false;
}

ast *unit_tree(struct unit *unit, struct definition *definition) {
    if (definition->tree || definition->damage) return definition->tree;
    EACH (error, unit->errors)
        if (definition->begin <= *error && *error < definition->end) {
            definition->damage =
                FORMAT(unit, "`%s` has C that libclang cannot parse, at line %d", definition->name,
                       source_locate(&unit->source, *error).line);
            return NULL;
        }
    ast *tree = ast_build(definition->cursor, unit->arena);
    if (!tree)
        definition->damage =
            FORMAT(unit, "`%s` nests more than %d levels deep", definition->name, AST_MAX_DEPTH);
    else if (has_gaps(tree))
        definition->damage =
            FORMAT(unit, "`%s` uses a declaration that libclang cannot parse", definition->name);
    else
        definition->tree = tree;
    return definition->tree;
}

int unit_function(struct unit *unit, const char *name) {
    if (shgeti(unit->function_index, name) < 0) {
        shput(unit->function_index, name, LENGTH(unit->ir.functions));
        arrput(unit->ir.functions, ((struct ir_function){.name = name}));
    }
    return shget(unit->function_index, name);
}

int unit_add_symbol(struct unit *unit, const char *address, const char *support, int64_t size) {
    arrput(unit->symbols, ((struct symbol){address, support, unit->source.size, size}));
    return LENGTH(unit->symbols) - 1;
}

int unit_variable_symbol(struct unit *unit, ast *reference) {
    if (hmgeti(unit->symbol_index, reference->decl) >= 0)
        return hmget(unit->symbol_index, reference->decl);
    CXCursor declaration = clang_getCursorReferenced(reference->cursor);
    if (is_threadprivate(unit, declaration)) return -1;
    ast *function = reference;
    while (function->parent) function = function->parent;
    const ast *local = ast_declaration(function, ast_offset(clang_getCursorLocation(declaration)));
    hmput(unit->symbol_index, reference->decl, LENGTH(unit->symbols));
    arrput(unit->symbols,
           variable_symbol(unit, declaration, local ? local->parent->end : unit->source.size));
    return LENGTH(unit->symbols) - 1;
}

static void mark_symbol(ir_node *node, void *used) {
    if (node->op == IR_SYMBOL) ((bool *)used)[node->value] = true;
}

void unit_embed(struct unit *unit) {
    struct source *source = &unit->source;
    bool *used = ARENA_NEW(unit->arena, bool, LENGTH(unit->symbols));
    EACH (function, unit->ir.functions)
        if (function->body) ir_visit(function->body, mark_symbol, used);
    for (int id = 0; id < LENGTH(unit->symbols); id++)
        if (used[id]) add_entry(unit, id, &unit->symbols[id]);

    unsigned char *bytes = ir_write(&unit->ir);
    char *literal = arena_alloc(unit->arena, 4 * arrlenu(bytes) + 1), *at = literal;
    EACH (byte, bytes) at += snprintf(at, 5, "\\%o", *byte);
    const char *support = FORMAT(unit, "static const struct __yoke_unit __yoke_ir = {\"%s\", %d};",
                                 literal, LENGTH(bytes));
    add_entry(unit, SYMBOL_UNIT, &(struct symbol){"0", support, source->size, 0});
    arrfree(bytes);

    /* The first markers name the file and its folder for the debugger, and must stay first. */
    unsigned top = (unsigned)strspn(source->plain, " \t\r\n");
    if (source->directives) top = MIN(top, source->directives[0].begin);
    while (top && source->text[top - 1] != '\n') top--;
    source_edit(source, top, top, INT_MIN / 2,
                "#pragma GCC visibility push(default)\n#pragma pack(push, 8)\n" EXPANDED(
                    YOKE_ABI) "\n"
                              "#pragma pack(pop)\n#pragma GCC visibility pop\n"
                              /* If another compiler does the link, there is no runtime and loops
                                 run on the CPU. */
                              "#pragma weak __yoke_counting\n#pragma weak __yoke_begin\n#pragma "
                              "weak __yoke_next\n"
                              "#pragma weak __yoke_reached\n#pragma weak __yoke_trips\n#pragma "
                              "weak __yoke_allocated\n"
                              "#pragma weak __yoke_join\n#pragma weak __yoke_part\n"
                              "#pragma weak __yoke_left\n"
                              "static __inline__ void __yoke_leave(struct __yoke_member *m) { if "
                              "(__yoke_part) __yoke_part(m); }"
                              "static const struct __yoke_unit __yoke_ir;"
                              "extern struct __yoke_symbol __start_yoke_symbols[] "
                              "__attribute__((visibility(\"hidden\"))),"
                              " __stop_yoke_symbols[] __attribute__((visibility(\"hidden\")));\n");
}
