/* The state of lifting one worksharing loop. */
#ifndef YOKE_FRONTEND_SHARING_H
#define YOKE_FRONTEND_SHARING_H

#include "frontend/site.h"

/* A variable that the loop writes, and that is the thread's own or is written only under
 * `omp critical`. Its use in the IR decides what it is. */
struct written {
    ast *reference;
    ir_node *object, *declare;
    bool shared, settled;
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

/* Runs statements with what they emit going to another part of the loop. */
#define IN_PART(part, ...)                                                                         \
    do {                                                                                           \
        ir_node **outer_ = open_sequence(&sharing->lifter);                                        \
        __VA_ARGS__;                                                                               \
        ir_node *built_ = close_sequence(&sharing->lifter, outer_);                                \
        arrput(part, built_);                                                                      \
    } while (0)

/* sharing.c */
const char *name_of(const struct sharing *sharing, const ast *reference);
/* Adds a value for the host to capture. `size` is as in enum capture_size. */
ir_node *input(struct sharing *sharing, enum ir_type type, const char *expression, int64_t size);
ir_node *address_input(struct sharing *sharing, ast *reference, int64_t size);
void bind(struct sharing *sharing, const ast *reference, ir_node *address);

/* combining.c */
/* Returns false if no reduction clause lists the variable. */
bool bind_reduction(struct sharing *sharing, ast *reference);
/* Makes a written variable a result, if the body and the region only ever combine into it. */
bool settle_as_result(struct sharing *sharing, struct written *written, ir_node *body);

#endif
