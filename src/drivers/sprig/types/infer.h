/* Inference for one item: variables, unification, and the predicates that wait on them. */
#pragma once

#include "types/signature.h"

#include <setjmp.h>

/* Each item, type, pattern and expression earns steps; what is not used is kept, up to a point. */
enum {
    STEPS_PER_NODE = 1000,
    STEPS_IN_RESERVE = 2000000
};

typedef struct {
    Program *program;
    Session *session;
    VfList variables, trail; /* `trail`: the variables that have a value, in order */
    VfList assumed, pending; /* predicates */

    int depth;
    const char *unsupported;
    jmp_buf abandoned;
} Infer;

/* Stops the check of this item, whose body becomes a placeholder. */
G_NORETURN void abandon(Infer *in, const char *construct);

/* Around each level of a walk over types, so that none is endless. */
void step_in(Infer *in);
void step_out(Infer *in);

Type *fresh(Infer *in, TypeKind kind);
VfList fresh_args(Infer *in, const Def *item);

/* Makes the two the same. On failure it changes nothing. */
bool unify(Infer *in, Type *a, Type *b);

typedef struct {
    guint trail, pending, variables;
} Snapshot;

Snapshot snapshot(const Infer *in);
void roll_back(Infer *in, Snapshot to);

/* A copy with all that is known so far put in, which a roll-back leaves as it is. */
Type *frozen(Infer *in, Type *type);
bool contains_kind(Infer *in, Type *type, TypeKind kind);

/* What a written type means with `args` for its parameters: aliases are expanded, defaults filled
 * in and projections normalised, now or by a pending predicate. */
Type *instantiate(Infer *in, Type *written, VfList args);
/* Fills in the defaults of the item's parameters that `args` leaves out. */
void add_defaults(Infer *in, const Def *item, VfList *args);

/* Gives the variables that nothing decided their default: i32, f64, or that of `!`. */
void apply_fallback(Infer *in);
