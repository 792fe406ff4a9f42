#include "ir/ir.h"

int ir_size(enum ir_type type) {
    static const int sizes[IR_TYPE_COUNT] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8};
    return sizes[type];
}

enum ir_type ir_integer_type(int size, bool is_signed) {
    return IR_I8 + 2 * __builtin_ctz((unsigned)size) + !is_signed;
}

enum ir_op ir_mirror(enum ir_op comparison) {
    static const enum ir_op mirrors[] = {IR_EQ, IR_NE, IR_GT, IR_GE, IR_LT, IR_LE};
    return mirrors[comparison - IR_EQ];
}

int64_t ir_wrap(enum ir_type type, int64_t bits) {
    int spare = (64 - 8 * ir_size(type)) % 64;
    uint64_t high = (uint64_t)bits << spare;
    return ir_is_signed(type) ? (int64_t)high >> spare : (int64_t)(high >> spare);
}

union real {
    int64_t bits;
    double wide;
    float narrow;
};

int64_t ir_float_bits(enum ir_type type, double value) {
    union real real = {0};
    if (type == IR_F32)
        real.narrow = (float)value;
    else
        real.wide = value;
    return ir_wrap(type, real.bits);
}

double ir_float_value(enum ir_type type, int64_t bits) {
    union real real = {bits};
    return type == IR_F32 ? real.narrow : real.wide;
}

int64_t ir_fold_cast(enum ir_type to, enum ir_type from, int64_t bits) {
    if (ir_is_float(from)) {
        double value = ir_float_value(from, bits);
        if (ir_is_float(to)) return ir_float_bits(to, value);
        if (value >= 0x1p63 && value < 0x1p64) return ir_wrap(to, (int64_t)(uint64_t)value);
        return ir_wrap(to, value >= -0x1p63 && value < 0x1p63 ? (int64_t)value : INT64_MIN);
    }
    if (!ir_is_float(to)) return ir_wrap(to, bits);
    /* A long double holds every 64-bit integer, so this rounds once. */
    long double exact = ir_is_signed(from) ? (long double)bits : (long double)(uint64_t)bits;
    return ir_float_bits(to, to == IR_F32 ? (float)exact : (double)exact);
}

static bool compare(enum ir_op op, bool less, bool equal, bool greater) {
    const bool answers[] = {equal, !equal, less, less || equal, greater, greater || equal};
    return answers[op - IR_EQ];
}

/* Doubles are wide enough that rounding their result to a float rounds correctly. */
static int64_t fold_real(enum ir_op op, enum ir_type type, double a, double b) {
    switch (op) {
    case IR_ADD: return ir_float_bits(type, a + b);
    case IR_SUB: return ir_float_bits(type, a - b);
    case IR_MUL: return ir_float_bits(type, a * b);
    case IR_DIV: return ir_float_bits(type, a / b);
    default: return ir_is_comparison(op) && compare(op, b > a, a == b, a > b);
    }
}

static uint64_t fold_integer(enum ir_op op, bool is_signed, uint64_t a, uint64_t b) {
    __int128 x = is_signed ? (__int128)(int64_t)a : a, y = is_signed ? (__int128)(int64_t)b : b;
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_DIV: return y ? (uint64_t)(x / y) : 0;
    case IR_REM: return y ? (uint64_t)(x % y) : 0;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_SHL: return a << b % 64;
    case IR_SHR: return (uint64_t)(x >> b % 64);
    default: return compare(op, y > x, x == y, x > y);
    }
}

int64_t ir_fold(enum ir_op op, enum ir_type type, int64_t left, int64_t right) {
    if (ir_is_float(type))
        return fold_real(op, type, ir_float_value(type, left), ir_float_value(type, right));
    uint64_t result = fold_integer(op, ir_is_signed(type), (uint64_t)left, (uint64_t)right);
    return ir_wrap(type, (int64_t)result);
}

int64_t ir_evaluate(const ir_node *node, const int64_t *inputs) {
    if (node->op == IR_CONST) return node->value;
    if (node->op == IR_INPUT) return inputs[node->value];
    int64_t first = ir_evaluate(node->kid[0], inputs);
    if (node->op == IR_CAST) return ir_fold_cast(node->type, node->kid[0]->type, first);
    if (node->op == IR_SELECT) return ir_evaluate(node->kid[first ? 1 : 2], inputs);
    return ir_fold(node->op, node->kid[0]->type, first, ir_evaluate(node->kid[1], inputs));
}
