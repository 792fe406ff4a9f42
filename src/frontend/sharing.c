/* Lifts a worksharing loop, and gives each variable from outside it the meaning that OpenMP does. */
#include "frontend/site.h"

#include "analysis/reduction.h"

/* A variable of the thread's own that the loop writes. Its use in the IR decides what it is. */
struct written {
    ast *reference;
    ir_node *object, *declare;
};

struct sharing {
    struct lifter lifter; /* first, for capture() */
    struct site *site;
    ir_node **parts[3]; /* the prologue, the start of an iteration, and the epilogue */
    ir_node **last;     /* what the last iteration does at its end */
    struct written *written;
    unsigned *loop_variables;
};

#define TEXT(...) FORMAT(sharing->site->unit, __VA_ARGS__)

static const char *name_of(const struct sharing *sharing, const ast *reference) {
    return ast_name(reference->cursor, sharing->site->unit->arena);
}

static ir_node *input(struct sharing *sharing, enum ir_type type, const char *expression, int64_t size) {
    char member = type == IR_PTR ? 'p' : type == IR_F64 ? 'd' : type == IR_F32 ? 'f' : 'i';
    arrput(sharing->site->captures, ((struct capture){member, expression, size}));
    return ir_leaf(IR_INPUT, type, sharing->lifter.function.inputs++);
}

static ir_node *address_input(struct sharing *sharing, ast *reference, int64_t size) {
    if (clang_Cursor_getStorageClass(clang_getCursorReferenced(reference->cursor)) == CX_SC_Register)
        refuse(&sharing->lifter, "needs the address of `%s`; remove `register`", name_of(sharing, reference));
    return input(sharing, IR_PTR, TEXT("&%s", name_of(sharing, reference)), size);
}

/* Runs statements with what they emit going to another part of the loop. */
#define IN_PART(part, ...)                                                                         \
    do {                                                                                           \
        ir_node **outer_ = open_sequence(&sharing->lifter);                                        \
        __VA_ARGS__;                                                                               \
        ir_node *built_ = close_sequence(&sharing->lifter, outer_);                                \
        arrput(part, built_);                                                                      \
    } while (0)

static void bind(struct sharing *sharing, const ast *reference, ir_node *address) {
    hmgetp(sharing->lifter.variables, reference->decl)->value.address = address;
}

/* Run-time sizes come from the host, counted in innermost elements so that alignment stays known. */
static void bind_sizes(struct sharing *sharing, ast *reference) {
    struct variable variable = {0};
    const char *object = name_of(sharing, reference);
    CXType type = reference->type;
    for (int level = 0; has_variable_size(type) && level < MAX_TYPE_LEVELS; level++) {
        int64_t element = type_size(type_innermost(type));
        if (type_is_array(type) && type.kind != CXType_IncompleteArray && (level || !reference->decayed)) {
            ir_node *count = input(sharing, IR_I64, TEXT("sizeof(%s) / %ld", object, element), CAPTURE_COMPARED);
            variable.sizes[level] = ir_binary(IR_MUL, count, ir_const(IR_I64, element));
        }
        object = TEXT("*%s", object);
        type = type_element(type);
    }
    hmput(sharing->lifter.variables, reference->decl, variable);
}

static void bind_value(struct sharing *sharing, ast *reference) {
    struct lifter *lifter = &sharing->lifter;
    ir_node *value = input(sharing, ast_scalar(reference), name_of(sharing, reference), CAPTURE_COMPARED);
    IN_PART(sharing->parts[IR_PROLOGUE], emit(lifter, ir_store(privatise(lifter, reference, 0), value)));
}

/* A thread's copy of a variable that the loop only reads. */
static void bind_copy(struct sharing *sharing, ast *reference) {
    unsigned uses = ast_uses(sharing->site->loop, reference->decl);
    if (ast_scalar(reference) && !(uses & USE_ADDRESS)) {
        bind_value(sharing, reference);
        return;
    }
    if (type_size(reference->type) < 0 || reference->decayed)
        refuse(&sharing->lifter, "reads each thread's own `%s`, whose size is not constant", name_of(sharing, reference));
    ir_node *address = address_input(sharing, reference, type_size(reference->type));
    address->flags = IR_READ_ONLY;
    bind(sharing, reference, address);
}

static enum ir_combiner combiner_named(struct sharing *sharing, const struct clause *clause) {
    static const char *const names[IR_COMBINER_COUNT] = {"+ -", "*", "min", "max", "&", "|", "^", "&&", "||"};
    const char *name = trimmed(sharing->site->unit->arena, clause->argument, strchr(clause->argument, ':'));
    for (int i = 0; i < IR_COMBINER_COUNT; i++)
        if (is_one_of(name, names[i])) return i;
    refuse(&sharing->lifter, "has the reduction `%s`, which is not one of OpenMP's plain operators", name);
}

static void reduce_scalar(struct sharing *sharing, ast *reference, ir_node *object, enum ir_combiner combiner) {
    static const char *const operators[IR_COMBINER_COUNT] = {"+", "*", "<", ">", "&", "|", "^", "&&", "||"};
    enum ir_type type = ast_scalar(reference);
    if (reference->type.kind == CXType_Bool && combiner == IR_SUM) combiner = IR_ANY;
    ir_node *slot = input(sharing, type, "0", CAPTURE_RESULT), *reduce = IR(IR_REDUCE, type, slot->value, ir_load(type, object));
    reduce->flags = combiner;
    arrput(sharing->parts[IR_PROLOGUE], ir_store(object, ir_identity(combiner, type)));
    arrput(sharing->parts[IR_EPILOGUE], reduce);

    struct site *site = sharing->site;
    const char *name = name_of(sharing, reference), *op = operators[combiner];
    const char *part = TEXT("(__typeof__(%s))__yoke_values[%d].%c", name, LENGTH(site->captures) - 1, arrlast(site->captures).member);
    site->merge = combiner == IR_MIN || combiner == IR_MAX
                      ? TEXT("%s if (%s %s %s) %s = %s;", site->merge, part, op, name, name, part)
                      : TEXT("%s %s = %s %s %s;", site->merge, name, name, op, part);
}

struct array_reduction {
    ir_node *own, *shared;
    enum ir_type type;
    enum ir_combiner combiner;
};

static ir_node *element_of(const struct array_reduction *reduction, ir_node *array, ir_node *index) {
    return ir_binary(IR_ADD, array, ir_binary(IR_MUL, index, ir_const(IR_I64, ir_size(reduction->type))));
}

static void start_element(struct lifter *lifter, ir_node *index, void *context) {
    const struct array_reduction *reduction = context;
    emit(lifter, ir_store(element_of(reduction, reduction->own, index), ir_identity(reduction->combiner, reduction->type)));
}

static void merge_element(struct lifter *lifter, ir_node *index, void *context) {
    const struct array_reduction *reduction = context;
    enum ir_type type = reduction->type;
    ir_node *part = keep(lifter, ir_load(type, element_of(reduction, reduction->own, index)));
    ir_node *merge = IR(IR_ATOMIC, type, 0, element_of(reduction, reduction->shared, index),
                        ir_combine(reduction->combiner, ir_leaf(IR_OLD, type, 0), part), ir_nothing());
    emit(lifter, ir_if(ir_binary(IR_NE, part, ir_identity(reduction->combiner, type)), ir_seq(1, &merge), ir_nothing()));
}

/* Each device thread has its own array, and merges it into the shared one when it ends. */
static void reduce_array(struct sharing *sharing, struct array_reduction reduction, CXType element, ir_node *bytes) {
    struct lifter *lifter = &sharing->lifter;
    bool is_complex = element.kind == CXType_Complex && reduction.combiner == IR_SUM;
    reduction.type = type_scalar(is_complex ? type_element(element) : element);
    if (!reduction.type || reduction.type == IR_PTR || element.kind == CXType_Bool)
        refuse(lifter, "has a reduction over a type that devices lack");
    ir_node *count = ir_binary(IR_DIV, bytes, ir_const(IR_I64, ir_size(reduction.type)));
    IN_PART(sharing->parts[IR_PROLOGUE], emit_counted(lifter, count, start_element, &reduction));
    IN_PART(sharing->parts[IR_EPILOGUE], emit_counted(lifter, count, merge_element, &reduction));
}

/* `section` is "[first:length]", where either may be left out. */
static void reduce_section(struct sharing *sharing, ast *reference, const char *section, enum ir_combiner combiner) {
    struct lifter *lifter = &sharing->lifter;
    struct arena *arena = sharing->site->unit->arena;
    const char *name = name_of(sharing, reference), *colon = find_outside(section + 1, ":"), *close = find_outside(section + 1, "]");
    const char *first = trimmed(arena, section + 1, colon), *length = colon == close ? "1" : trimmed(arena, colon + 1, close);
    if (close[1 + strspn(close + 1, " ")] == '[' || strchr(first, '(') || type_size(type_element(reference->type)) < 0)
        refuse(lifter, "has a reduction over a section of `%s` that is not a plain range; reduce it as one row", name);
    if (!*first) first = "0";
    if (!*length) length = TEXT("sizeof %s / sizeof *%s - (%s)", name, name, first);
    ir_node *element = ir_const(IR_I64, type_size(type_element(reference->type)));
    ir_node *before = ir_binary(IR_MUL, input(sharing, IR_I64, TEXT("-(long)(%s)", first), CAPTURE_COMPARED), element);
    ir_node *bytes = ir_binary(IR_MUL, input(sharing, IR_I64, length, CAPTURE_COMPARED), element);
    struct array_reduction reduction = {.shared = input(sharing, IR_PTR, TEXT("%s + (%s)", name, first), CAPTURE_COMPARED), .combiner = combiner};
    IN_PART(sharing->parts[IR_PROLOGUE], {
        reduction.own = new_object(lifter, bytes, 0);
        ir_node *start = ir_binary(IR_ADD, reduction.own, before);
        if (ast_is_array(reference))
            bind(sharing, reference, start);
        else
            emit(lifter, ir_store(privatise(lifter, reference, 0), start));
    });
    reduce_array(sharing, reduction, type_innermost(type_element(reference->type)), bytes);
}

static void reduce(struct sharing *sharing, ast *reference, ir_node *object, enum ir_combiner combiner) {
    if (ast_scalar(reference)) {
        reduce_scalar(sharing, reference, object, combiner);
        return;
    }
    struct array_reduction reduction = {object, address_input(sharing, reference, CAPTURE_RESULT), IR_VOID, combiner};
    reduce_array(sharing, reduction, type_innermost(reference->type), size_of(&sharing->lifter, reference, 0));
}

static bool bind_reduction(struct sharing *sharing, ast *reference) {
    EACH (clause, sharing->site->all.clauses) {
        const char *rest = strcmp(clause->name, "reduction") ? NULL : clause_item(clause, name_of(sharing, reference));
        if (!rest) continue;
        ir_node *object = NULL;
        if (*rest == '[') {
            reduce_section(sharing, reference, rest, combiner_named(sharing, clause));
        } else {
            IN_PART(sharing->parts[IR_PROLOGUE], object = privatise(&sharing->lifter, reference, 0));
            reduce(sharing, reference, object, combiner_named(sharing, clause));
        }
        return true;
    }
    return false;
}

static bool is_loop_variable(const struct sharing *sharing, const ast *reference) {
    EACH (decl, sharing->loop_variables)
        if (*decl == reference->decl) return true;
    return false;
}

static bool is_global(const ast *reference) {
    return clang_Cursor_hasVarDeclGlobalStorage(clang_getCursorReferenced(reference->cursor)) == 1;
}

static bool is_threads_own(const struct sharing *sharing, const ast *reference) {
    const struct site *site = sharing->site;
    const char *name = name_of(sharing, reference);
    if (!site->team) return false;
    if (ast_holds(site->scope, reference->decl) && !is_global(reference)) return true;
    return site->region && (directive_lists(site->region, "private", name) || directive_lists(site->region, "firstprivate", name) ||
                            directive_lists(site->region, "reduction", name));
}

static void copy_out_last(struct sharing *sharing, ast *reference, ir_node *object) {
    struct lifter *lifter = &sharing->lifter;
    if (sharing->site->all.construct & OMP_TARGET || reference->decayed)
        refuse(lifter, "hands `%s` out of a target region or through a parameter", name_of(sharing, reference));
    ir_node *address = address_input(sharing, reference, CAPTURE_COMPARED);
    IN_PART(sharing->last, copy_object(lifter, address, object, reference->type));
    sharing->site->header.form |= FORM_WHOLE;
}

/* Returns false if no clause makes the variable private. */
static bool bind_private(struct sharing *sharing, ast *reference) {
    const struct directive *all = &sharing->site->all;
    const char *name = name_of(sharing, reference);
    bool first = directive_lists(all, "firstprivate", name), last = directive_lists(all, "lastprivate", name);
    bool plain = directive_lists(all, "private", name), counts = is_loop_variable(sharing, reference);
    if (!first && !last && !plain && !counts) return false;
    if (first && !last && !(ast_uses(sharing->site->loop, reference->decl) & USE_WRITE)) {
        bind_copy(sharing, reference);
        return true;
    }
    /* With fixed chunks, a program can know which iteration came before on its thread. */
    const struct clause *schedule = directive_clause(all, "schedule");
    bool may_carry = first || (ast_scalar(reference) && (last || (schedule && strchr(schedule->argument, ','))));
    ir_node *object = NULL;
    IN_PART(sharing->parts[IR_ITERATION], object = privatise(&sharing->lifter, reference, may_carry ? IR_WRITE_FIRST : 0));
    bool implied = counts && !plain && (all->construct & (OMP_SIMD | OMP_LOOP)) && !(all->construct & OMP_TARGET) &&
                   !ast_holds(sharing->site->loop, reference->decl);
    if (last || implied) copy_out_last(sharing, reference, object);
    return true;
}

static void bind_shared(struct sharing *sharing, ast *reference) {
    struct lifter *lifter = &sharing->lifter;
    const struct site *site = sharing->site;
    unsigned uses = ast_uses(site->loop, reference->decl);
    if (site->all.construct & OMP_TARGET && ast_scalar(reference) && uses & (USE_WRITE | USE_ADDRESS) &&
        !directive_lists(&site->all, "map", name_of(sharing, reference)))
        refuse(lifter, "writes `%s`, which a target region copies; map it or make it private", name_of(sharing, reference));
    if (is_global(reference))
        (void)hmdel(lifter->variables, reference->decl);
    else if (ast_scalar(reference) && !(uses & USE_WRITE) && !(ast_uses(site->function, reference->decl) & USE_ADDRESS))
        bind_value(sharing, reference);
    else
        bind(sharing, reference, address_input(sharing, reference, CAPTURE_SHARED - (reference->decayed ? 8 : MAX(type_size(reference->type), 0))));
}

static void capture(struct lifter *lifter, ast *reference) {
    struct sharing *sharing = (struct sharing *)lifter;
    const struct site *site = sharing->site;
    if (ast_holds(site->loop, reference->decl) && !is_loop_variable(sharing, reference)) return;
    bind_sizes(sharing, reference);
    if (bind_reduction(sharing, reference) || bind_private(sharing, reference)) return;
    unsigned uses = ast_uses(site->loop, reference->decl);
    if (!is_threads_own(sharing, reference)) {
        bind_shared(sharing, reference);
    } else if (uses & USE_WRITE || (uses & USE_ADDRESS && !is_set_outside(site, reference))) {
        ir_node **outer = open_sequence(lifter), *object = privatise(lifter, reference, 0);
        struct written written = {reference, object, close_sequence(lifter, outer)};
        arrput(sharing->written, written);
    } else {
        bind_copy(sharing, reference);
    }
}

/* A thread's own variable is either an accumulator that is merged later, or scratch. */
static void settle(struct sharing *sharing, const struct written *written, const ir_node *body) {
    const struct site *site = sharing->site;
    ast *reference = written->reference;
    enum ir_combiner combiner = IR_SUM;
    bool scalar = ast_scalar(reference), set = is_set_outside(site, reference);
    if (reduction_find(body, written->object, &combiner) && is_only_merged(site, reference, combiner)) {
        arrput(sharing->parts[IR_PROLOGUE], written->declare);
        reduce(sharing, reference, written->object, combiner);
    } else if (is_left_unread(site, reference) && (scalar || !set) &&
               !(site->region && directive_lists(site->region, "reduction", name_of(sharing, reference)))) {
        written->declare->kid[0]->flags = scalar && (set || directive_clause(site->own, "schedule")) ? IR_WRITE_FIRST : 0;
        arrput(sharing->parts[IR_ITERATION], written->declare);
    } else {
        sharing->lifter.at = reference;
        refuse(&sharing->lifter, "writes `%s`, in which each thread carries its own value out of the loop; use a reduction or declare it in the loop",
               name_of(sharing, reference));
    }
}

static void check_clauses(struct sharing *sharing) {
    const struct directive *all = &sharing->site->all;
    EACH (clause, all->clauses) {
        const char *argument = clause->argument ? clause->argument : "";
        bool known = is_one_of(clause->name, "target teams distribute parallel for simd loop private firstprivate lastprivate shared "
                                             "reduction collapse schedule nowait if num_threads proc_bind default order safelen simdlen "
                                             "aligned nontemporal map device num_teams thread_limit dist_schedule bind is_device_ptr");
        if (!strcmp(clause->name, "default")) known = is_one_of(argument, "shared none");
        if (!strcmp(clause->name, "lastprivate")) known = !strchr(argument, ':');
        if (!strcmp(clause->name, "nowait")) known = !(all->construct & OMP_TARGET);
        if (!strcmp(clause->name, "bind")) known = !strcmp(argument, "parallel") || !sharing->site->team;
        if (!known)
            refuse(&sharing->lifter, "its `%s` clause needs the CPU's threads; remove the clause if the loop allows", clause->name);
    }
}

/* Old code often leaves an inner loop's variable shared, and a CPU's registers hide the race. */
static void check_shared_scalars(struct sharing *sharing, ast *node) {
    const struct source *source = &sharing->site->unit->source;
    int index = source_directive_from(source, node->begin) - 1;
    const struct directive *directive = index >= 0 && source->directives[index].statement == node->begin ? &source->directives[index] : NULL;
    if (directive && directive->construct & OMP_ATOMIC) return;
    if (node->kind == CXCursor_DeclRefExpr && is_place(node) && ast_scalar(node) && ast_use(node) & USE_WRITE &&
        ast_uses(sharing->site->loop, node->decl) & USE_READ && !ast_holds(sharing->site->loop, node->decl)) {
        bool bound = hmgeti(sharing->lifter.variables, node->decl) >= 0;
        sharing->lifter.at = node;
        if (bound ? variable_of(&sharing->lifter, node).address->op == IR_INPUT : hmgeti(sharing->site->unit->symbol_index, node->decl) >= 0)
            refuse(&sharing->lifter, "writes `%s`, which all iterations share and read; make it private", name_of(sharing, node));
    }
    EACH (kid, node->kids) check_shared_scalars(sharing, *kid);
}

/* A part of the header as a constant if it is one, else as the launch's input. */
static ir_node *constant_or_input(struct lifter *lifter, ast *node, enum ir_type type, int index) {
    ir_node *value = type != IR_PTR && ast_strip(node)->kind == CXCursor_IntegerLiteral ? lift_constant(lifter, node) : NULL;
    return value ? ir_cast(type, value) : ir_leaf(IR_INPUT, type, index);
}

static ir_node *lift_body(struct sharing *sharing, int levels) {
    struct lifter *lifter = &sharing->lifter;
    const struct header *header = &sharing->site->header;
    enum ir_type type = ast_scalar(header->variable), wide = type == IR_PTR ? IR_PTR : IR_I64;
    ir_node *step = header->step || type == IR_PTR ? ir_leaf(IR_INPUT, IR_I64, IR_INPUT_STEP) : ir_const(IR_I64, header->subtracts ? -1 : 1);
    ir_node *first = constant_or_input(lifter, header->first, wide, IR_INPUT_FIRST), *counter = ir_leaf(IR_COUNTER, IR_I64, 0);
    ir_node *variable = variable_of(lifter, header->variable).address;
    emit(lifter, ir_store(variable, ir_cast(type, ir_binary(IR_ADD, first, ir_binary(IR_MUL, counter, step)))));
    if (levels > 1)
        lift_for(lifter, nested_loop(header->body), IR_INDEPENDENT, levels - 1);
    else
        emit(lifter, lift_iteration(lifter, header->body));
    if (sharing->last) {
        ir_node *after = ir_cast(type, ir_binary(IR_ADD, ir_cast(wide, ir_load(type, variable)), step));
        ir_node *final = ir_binary(IR_ADD, ir_leaf(IR_INPUT, IR_I64, IR_INPUT_TRIPS), ir_const(IR_I64, -1));
        arrins(sharing->last, 0, ir_store(variable, after));
        emit(lifter, ir_if(ir_binary(IR_EQ, counter, final), ir_seq(LENGTH(sharing->last), sharing->last), ir_nothing()));
    }
    return close_sequence(lifter, NULL);
}

/* Notes the collapsed loops' variables, and returns how many loops there are. */
static int find_levels(struct sharing *sharing) {
    const struct site *site = sharing->site;
    struct header header = site->header;
    int levels = collapsed_levels(&site->all);
    arrput(sharing->loop_variables, header.variable->decl);
    for (int level = 1; level < levels; level++) {
        if (!header_parse(nested_loop(header.body), &site->unit->source, &header))
            refuse(&sharing->lifter, "its collapsed loops have code between them; nest them directly");
        if (!ast_holds(site->loop, header.variable->decl)) arrput(sharing->loop_variables, header.variable->decl);
    }
    return levels;
}

static void lift_site(struct sharing *sharing) {
    struct lifter *lifter = &sharing->lifter;
    const struct site *site = sharing->site;
    check_clauses(sharing);
    if (!site->canonical || strstr(source_slice(&site->unit->source, site->loop->begin, site->header.body->begin), "omp_get"))
        refuse(lifter, "its bounds or step are not plain integers or pointers; compute them before the loop");
    ir_node *body = lift_body(sharing, find_levels(sharing));
    check_directives(lifter, site->loop->begin, site->loop->end);
    check_shared_scalars(sharing, site->header.body);
    EACH (written, sharing->written) settle(sharing, written, body);
    arrput(sharing->parts[IR_ITERATION], body);
    lifter->function.body = ir_new(IR_SEQ, IR_VOID, 0, 3, NULL);
    for (int i = 0; i < 3; i++) lifter->function.body->kid[i] = ir_seq(LENGTH(sharing->parts[i]), sharing->parts[i]);
}

void site_lift(struct site *site) {
    struct unit *unit = site->unit;
    struct sharing *sharing = ARENA_NEW(unit->arena, struct sharing, 1);
    sharing->site = site;
    sharing->lifter.unit = unit;
    sharing->lifter.capture = capture;
    sharing->lifter.function = (struct ir_function){.name = "", .inputs = IR_INPUT_CAPTURES};
    site->merge = "";
    if (!setjmp(sharing->lifter.refused)) lift_site(sharing);
    site->refusal = sharing->lifter.function.refusal;
    site->function_index = LENGTH(unit->ir.functions);
    arrput(unit->ir.functions, sharing->lifter.function);
}
