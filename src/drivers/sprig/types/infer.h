/* Inference for one item: variables, unification, and the predicates that wait on them. */
#pragma once

#include "types/program.h"

#include <setjmp.h>

/* Each item, type, pattern and expression earns steps; what is not used is kept, up to a point. */
enum {
    STEPS_PER_NODE = 1000,
    STEPS_IN_RESERVE = 2000000
};

/* Why a predicate is required, which decides where it is blamed if it fails. */
typedef struct Cause {
    Node *node;      /* an operator or a coerced expression; or the path or method call of `item` */
    const Def *item; /* whose predicates these are */
    Node *call;      /* that calls `item` */
    Span span;       /* what is blamed if there is no `item` */
} Cause;

/* A predicate that waits for its proof. */
typedef struct Obligation {
    Type *predicate;
    const struct Obligation *parent; /* that it is a condition of */
    Cause *cause;                    /* NULL if sprig doesn't know rustc's span */
    const Type *written;             /* the predicate of the cause's item that it comes from */
    const Def *impl;                 /* that proves the parent, or NULL */
    const Type *condition;           /* the predicate of `impl` that it is */
    VfList awaited;                  /* its variables, when it was last found undecided */
    guint depth;
    guint number;    /* from 1, in the order in which they were required */
    bool is_stalled; /* it is among the `waiters` of those variables, and not in `pending` */
} Obligation;

typedef struct {
    const Type *opaque;
    Type *variable; /* the type that it hides */
} HiddenType;

typedef struct {
    Program *program;
    Session *session;
    VfList variables, trail; /* `trail`: the variables that have a value, in order */
    VfList assumed;          /* predicates */
    VfList pending;          /* the obligations that are yet to be tried, or to be tried again */
    VfList stalled;          /* those that have ever been stalled */
    guint stalled_count;     /* of those that still are */
    Obligation origin;       /* what a new obligation starts as */
    const Obligation *failed;
    guint obligations; /* how many there have been */
    VfList woken;      /* the variables with waiters that have got a value since */
    VfList proofs;     /* see types/proof_cache.h */
    struct Proof **buckets;
    guint bucket_count;
    VfList hidden_types;   /* HiddenType, for the function's own `impl Trait` results */
    bool defines_opaques;  /* unify() may take such a result for the type that it hides */
    bool meets_own_opaque; /* which rustc, unlike sprig, may see through */
    bool lacks_bound; /* one that it would assume has an error, so a failure may follow from that */
    bool is_intercrate;     /* a goal that another crate could make true is undecided */
    bool keeps_projections; /* instantiate() doesn't normalise */

    int depth;
    const char *unsupported;
    jmp_buf abandoned;
} Infer;

/* Stops the check of this item, whose body becomes a placeholder. */
G_NORETURN void abandon(Infer *in, const char *construct);

/* Around each level of a walk over types, so that none is endless. */
void step_in(Infer *in);
void step_out(Infer *in);

Type *next_var(Infer *in, TypeKind kind);
Type *var_for_parameter(Infer *in, const Def *parameter);
VfList fresh_args_for_item(Infer *in, const Def *item);

/* Makes the two the same. On failure it changes nothing. */
bool unify(Infer *in, Type *a, Type *b);

typedef struct {
    guint trail, pending, variables, proofs, woken;
} Snapshot;

/* Whether they are the same already, and whether they could be. Neither decides anything. */
bool is_same_type(Infer *in, Type *a, Type *b);
bool can_unify(Infer *in, Type *a, Type *b);

Snapshot snapshot(const Infer *in);
void rollback_to(Infer *in, Snapshot to);

/* A copy with all that is known so far put in, which a roll-back leaves as it is. */
Type *resolve_vars(Infer *in, Type *type);
/* A copy of the outermost part, with no arguments. */
Type *without_args(Infer *in, const Type *type);
bool contains_kind(Infer *in, Type *type, TypeKind kind);

/* Gives the variables that nothing decided their default: i32, f64, or that of `!`. */
void apply_fallback(Infer *in);
