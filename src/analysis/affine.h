/* Integer values as affine forms with bounds. A form's terms are dimensions: loop counters, and
 * values that the analysis cannot follow. Bounds may be too wide, never too narrow. */
#ifndef YOKE_ANALYSIS_AFFINE_H
#define YOKE_ANALYSIS_AFFINE_H

#include "ir/ir.h"

/* A bound of this size means that there is none. */
#define UNBOUNDED ((int64_t)1 << 62)
enum { MAX_TERMS = 8 };

/* Both ends are included. */
struct interval {
    int64_t lo, hi;
};

struct dimension {
    struct interval range;
    int loop;     /* it takes a new value in each iteration of this loop */
    bool folded;  /* several outer iterations in a row give it one value */
    bool counter; /* it counts that loop's iterations from 0 */
};

struct term {
    int dimension;
    int64_t factor;
};

/* Terms are sorted by dimension, and no factor is 0. */
struct affine {
    int64_t constant;
    int count;
    struct term terms[MAX_TERMS];
    struct interval range;
};

static inline int64_t gcd(int64_t a, int64_t b) { return b ? gcd(b, a % b) : a; }
static inline bool interval_bounded(struct interval a) {
    return a.lo > -UNBOUNDED && a.hi < UNBOUNDED;
}
static inline struct interval interval_hull(struct interval a, struct interval b) {
    return (struct interval){MIN(a.lo, b.lo), MAX(a.hi, b.hi)};
}
static inline struct interval interval_meet(struct interval a, struct interval b) {
    return (struct interval){MAX(a.lo, b.lo), MIN(a.hi, b.hi)};
}
static inline bool interval_covers(struct interval outer, struct interval inner) {
    return outer.lo <= inner.lo && inner.hi <= outer.hi;
}
/* 64-bit values are taken modulo 2^64 and read as signed. */
struct interval interval_of_type(enum ir_type type);
struct interval interval_add(struct interval a, struct interval b);
struct interval interval_scale(struct interval a, int64_t factor);
/* The result of a binary operation, before it is wrapped to its type. */
struct interval interval_apply(enum ir_op op, enum ir_type type, struct interval a,
                               struct interval b);

struct affine affine_constant(int64_t value);
/* `a + factor * b`. Returns false if that has too many terms or overflows. */
bool affine_add(struct affine *a, int64_t factor, const struct affine *b,
                const struct dimension *dimensions);
int64_t affine_factor(const struct affine *a, int dimension);
bool affine_same_terms(const struct affine *a, const struct affine *b);

#endif
