/* Complex numbers, as pairs of reals. */
#include "frontend/lift.h"

static enum ir_type part_type(struct lifter *lifter, CXType type) {
    enum ir_type part = type.kind == CXType_Complex ? type_scalar(type_element(type)) : IR_VOID;
    if (!ir_is_float(part))
        refuse(lifter, "uses a complex type that devices lack; use float or double parts");
    return part;
}

struct parts parts_at(struct lifter *lifter, ir_node *address, CXType type) {
    enum ir_type part = part_type(lifter, type);
    address = keep(lifter, address);
    ir_node *re = keep(lifter, ir_load(part, address));
    return (struct parts){re, keep(lifter, ir_load(part, ir_offset(address, ir_size(part))))};
}

struct parts lift_parts(struct lifter *lifter, ast *node) {
    ir_node *value = lift_value(lifter, node);
    if (node->type.kind == CXType_Complex) return parts_at(lifter, value, node->type);
    return (struct parts){keep(lifter, value), NULL};
}

ir_node *join_parts(struct lifter *lifter, struct parts parts, CXType type) {
    enum ir_type part = part_type(lifter, type);
    ir_node *object = new_object(lifter, ir_const(IR_I64, type_size(type)), 0);
    emit(lifter, ir_store(object, ir_cast(part, parts.re)));
    emit(lifter, ir_store(ir_offset(object, ir_size(part)),
                          parts.im ? ir_cast(part, parts.im) : ir_const(part, 0)));
    return object;
}

static ir_node *product_part(const char *name, struct parts a, struct parts b) {
    return IR(IR_MATH, a.re->type, ir_math_find(name), a.re, a.im, b.re, b.im);
}

struct parts complex_binary(struct lifter *lifter, enum ir_op op, struct parts a, struct parts b) {
    if (ir_is_comparison(op)) refuse(lifter, "compares complex numbers; compare their parts");
    if (op == IR_DIV && b.im)
        refuse(lifter, "divides by a complex number, which the host scales in its own way; "
                       "multiply by the conjugate");
    if (!ir_is_float(a.re->type)) a.re = ir_cast(b.re->type, a.re);
    b.re = ir_cast(a.re->type, b.re);
    if (op == IR_MUL && a.im && b.im)
        return (struct parts){product_part("yoke_product_re", a, b),
                              product_part("yoke_product_im", a, b)};
    ir_node *re = ir_binary(op, a.re, b.re);
    if (op == IR_MUL || op == IR_DIV)
        return (struct parts){re, a.im ? ir_binary(op, a.im, b.re) : ir_binary(op, a.re, b.im)};
    if (a.im) return (struct parts){re, b.im ? ir_binary(op, a.im, b.im) : a.im};
    return (struct parts){re, op == IR_SUB ? IR(IR_NEG, b.im->type, 0, b.im) : b.im};
}

static bool is_named(const char *name, const char *wanted) {
    size_t length = strlen(wanted);
    return !strncmp(name, wanted, length) && (!name[length] || !strcmp(name + length, "f"));
}

ir_node *lift_complex_call(struct lifter *lifter, ast *call, const char *name) {
    if (!strcmp(name, "complex") && ast_count(call) == 3) {
        ir_node *re = lift_value(lifter, call->kids[1]);
        return join_parts(lifter, (struct parts){re, lift_value(lifter, call->kids[2])},
                          call->type);
    }
    if (ast_count(call) != 2 || call->kids[1]->type.kind != CXType_Complex) return NULL;
    struct parts z = lift_parts(lifter, call->kids[1]);
    if (is_named(name, "creal")) return z.re;
    if (is_named(name, "cimag")) return z.im;
    if (is_named(name, "cabs")) return math("hypot", z.re, z.im);
    if (is_named(name, "carg")) return math("atan2", z.im, z.re);
    if (is_named(name, "conj"))
        return join_parts(lifter, (struct parts){z.re, IR(IR_NEG, z.im->type, 0, z.im)},
                          call->type);
    if (!is_named(name, "cexp")) return NULL;
    ir_node *scale = keep(lifter, math("exp", z.re, NULL));
    ir_node *im =
        ir_select(ir_truth(z.im), ir_binary(IR_MUL, scale, math("sin", z.im, NULL)), z.im);
    return join_parts(lifter, (struct parts){ir_binary(IR_MUL, scale, math("cos", z.im, NULL)), im},
                      call->type);
}
