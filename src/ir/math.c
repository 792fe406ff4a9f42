#include "ir/ir.h"

/* Serialised IR holds indices into this table: append only, or raise IR_VERSION. */
const struct ir_math ir_math_table[] = {
    {"sqrt", 1, true, 8},
    {"fabs", 1, true, 1},
    {"floor", 1, true, 2},
    {"ceil", 1, true, 2},
    {"trunc", 1, true, 2},
    {"round", 1, true, 4},
    {"rint", 1, true, 2},
    {"fmin", 2, true, 2},
    {"fmax", 2, true, 2},
    {"fdim", 2, true, 2},
    {"copysign", 2, true, 1},
    {"fma", 3, true, 1},
    {"fmod", 2, true, 40},
    {"remainder", 2, true, 40},
    {"nextafter", 2, true, 10},
    {"logb", 1, true, 5},
    {"ldexp", 2, true, 10},
    {"exp", 1, false, 40},
    {"exp2", 1, false, 40},
    {"exp10", 1, false, 40},
    {"expm1", 1, false, 50},
    {"log", 1, false, 40},
    {"log2", 1, false, 40},
    {"log10", 1, false, 50},
    {"log1p", 1, false, 50},
    {"pow", 2, false, 100},
    {"cbrt", 1, false, 60},
    {"hypot", 2, false, 40},
    {"sin", 1, false, 60},
    {"cos", 1, false, 60},
    {"tan", 1, false, 80},
    {"asin", 1, false, 60},
    {"acos", 1, false, 60},
    {"atan", 1, false, 60},
    {"atan2", 2, false, 100},
    {"sinh", 1, false, 80},
    {"cosh", 1, false, 80},
    {"tanh", 1, false, 80},
    {"asinh", 1, false, 80},
    {"acosh", 1, false, 80},
    {"atanh", 1, false, 80},
    {"erf", 1, false, 80},
    {"erfc", 1, false, 80},
    {"tgamma", 1, false, 200},
    {"lgamma", 1, false, 200},
    {"yoke_popcount", 1, true, 1},
    {"yoke_clz", 1, true, 1},
    {"yoke_product_re", 4, true, 4},
    {"yoke_product_im", 4, true, 4},
};
const int ir_math_count = COUNT_OF(ir_math_table);

int ir_math_find(const char *name) {
    for (int i = 0; i < ir_math_count; i++)
        if (!strcmp(ir_math_table[i].name, name)) return i;
    return -1;
}
