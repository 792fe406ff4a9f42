#include "analysis/affine.h"

static const struct interval everything = {-UNBOUNDED, UNBOUNDED};

static int64_t saturate(__int128 value) { return (int64_t)MAX(MIN(value, UNBOUNDED), -UNBOUNDED); }

/* What is unbounded on one side may have wrapped round to the other. */
static struct interval between(__int128 a, __int128 b) {
    struct interval result = {saturate(MIN(a, b)), saturate(MAX(a, b))};
    return interval_bounded(result) ? result : everything;
}

struct interval interval_of_type(enum ir_type type) {
    if (!ir_is_integer(type) || ir_size(type) == 8) return everything;
    int64_t count = (int64_t)1 << 8 * ir_size(type);
    return ir_is_signed(type) ? (struct interval){-count / 2, count / 2 - 1}
                              : (struct interval){0, count - 1};
}

struct interval interval_add(struct interval a, struct interval b) {
    if (!interval_bounded(a) || !interval_bounded(b)) return everything;
    return between((__int128)a.lo + b.lo, (__int128)a.hi + b.hi);
}

struct interval interval_scale(struct interval a, int64_t factor) {
    return between((__int128)a.lo * factor, (__int128)a.hi * factor);
}

static struct interval quotient(struct interval a, struct interval b) {
    if (b.lo <= 0 || !interval_bounded(a)) return everything;
    return interval_hull(between(a.lo / b.lo, a.hi / b.lo), between(a.lo / b.hi, a.hi / b.hi));
}

static struct interval remainder_of(struct interval a, struct interval b, bool is_signed) {
    if (b.lo < 0 || !interval_bounded(b)) return everything;
    int64_t most = MAX(b.hi - 1, 0);
    if (!is_signed && a.lo < 0) return (struct interval){0, most};
    return (struct interval){MIN(MAX(a.lo, -most), 0), MAX(MIN(a.hi, most), 0)};
}

static struct interval bitwise(enum ir_op op, struct interval a, struct interval b) {
    bool a_small = a.lo >= 0 && interval_bounded(a), b_small = b.lo >= 0 && interval_bounded(b);
    if (op == IR_AND && (a_small || b_small))
        return (struct interval){0, MIN(a_small ? a.hi : UNBOUNDED, b_small ? b.hi : UNBOUNDED)};
    if (!a_small || !b_small) return everything;
    return (struct interval){0,
                             (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(a.hi | b.hi | 1)))};
}

struct interval interval_apply(enum ir_op op, enum ir_type type, struct interval a,
                               struct interval b) {
    bool reads_as_is = ir_is_signed(type) || (a.lo >= 0 && b.lo >= 0);
    bool small_shift = b.lo >= 0 && b.hi < 62;
    switch (op) {
    case IR_ADD: return interval_add(a, b);
    case IR_SUB: return interval_add(a, interval_scale(b, -1));
    case IR_MUL:
        return interval_bounded(b) ? interval_hull(interval_scale(a, b.lo), interval_scale(a, b.hi))
                                   : everything;
    case IR_DIV: return reads_as_is ? quotient(a, b) : everything;
    case IR_REM: return remainder_of(a, b, ir_is_signed(type));
    case IR_SHL:
        return small_shift
                   ? interval_apply(IR_MUL, type, a,
                                    (struct interval){(int64_t)1 << b.lo, (int64_t)1 << b.hi})
                   : everything;
    case IR_SHR:
        if (!small_shift || !reads_as_is || !interval_bounded(a)) return everything;
        return interval_hull(between(a.lo >> b.lo, a.hi >> b.lo),
                             between(a.lo >> b.hi, a.hi >> b.hi));
    default: return ir_is_comparison(op) ? (struct interval){0, 1} : bitwise(op, a, b);
    }
}

struct affine affine_constant(int64_t value) {
    return (struct affine){.constant = value, .range = between(value, value)};
}

bool affine_add(struct affine *a, int64_t factor, const struct affine *b,
                const struct dimension *dimensions) {
    __int128 constant = (__int128)a->constant + (__int128)factor * b->constant;
    if (saturate(constant) != constant) return false;
    struct affine sum = affine_constant((int64_t)constant);
    for (int i = 0, k = 0; i < a->count || k < b->count;) {
        int dimension = MIN(i < a->count ? a->terms[i].dimension : INT_MAX,
                            k < b->count ? b->terms[k].dimension : INT_MAX);
        __int128 total = 0;
        if (i < a->count && a->terms[i].dimension == dimension) total += a->terms[i++].factor;
        if (k < b->count && b->terms[k].dimension == dimension)
            total += (__int128)factor * b->terms[k++].factor;
        if (!total) continue;
        if (sum.count == MAX_TERMS || saturate(total) != total) return false;
        sum.terms[sum.count++] = (struct term){dimension, (int64_t)total};
        sum.range =
            interval_add(sum.range, interval_scale(dimensions[dimension].range, (int64_t)total));
    }
    struct interval tight =
        interval_meet(sum.range, interval_add(a->range, interval_scale(b->range, factor)));
    if (tight.lo <= tight.hi) sum.range = tight;
    *a = sum;
    return true;
}

int64_t affine_factor(const struct affine *a, int dimension) {
    for (int i = 0; i < a->count; i++)
        if (a->terms[i].dimension == dimension) return a->terms[i].factor;
    return 0;
}

bool affine_same_terms(const struct affine *a, const struct affine *b) {
    for (int i = 0; i < a->count; i++)
        if (a->terms[i].factor != affine_factor(b, a->terms[i].dimension)) return false;
    return a->count == b->count;
}
