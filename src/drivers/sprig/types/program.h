/* The crate as the passes over types see it, and what they find out about each node. */
#pragma once

#include "types/type.h"

typedef enum {
    ADJUST_DEREF,
    ADJUST_BORROW, /* to a reference or a pointer, as its type says */
    ADJUST_NEVER,
    ADJUST_UNSIZE,
    ADJUST_REIFY,
    ADJUST_UNSAFE_FN,
    ADJUST_MUT_TO_CONST,
    ADJUST_CLOSURE_FN,
    ADJUST_ARRAY_TO_POINTER,
    ADJUST_DEREF_CALL,     /* `*Deref::deref(&e)` */
    ADJUST_DEREF_MUT_CALL, /* `*DerefMut::deref_mut(&mut e)` */
} AdjustmentKind;

typedef struct {
    AdjustmentKind kind;
    Type *type; /* that it yields */
} Adjustment;

typedef enum {
    PROJECT_DEREF,
    PROJECT_FIELD,
    PROJECT_INDEX
} ProjectionKind;

typedef struct {
    ProjectionKind kind;
    guint index; /* of a field */
    Type *type;  /* that it yields */
} Projection;

/* Each allows all that those before it do. */
typedef enum {
    USE_REF,
    USE_REF_MUT,
    USE_VALUE
} UseMode;

/* A variable or a part of one, as a closure uses or captures it. */
typedef struct {
    const Def *variable;
    VfList projections;
    UseMode mode;
} Place;

typedef struct Typed {
    Type *type;
    /* Applied to an expression in order. For a pattern, the references that it looks through. */
    VfList adjustments;
    const Def *target; /* the function, constructor, const or field that the node names */
    /* The arguments of `target` or of an operator's trait; a bound's TY_EQUALS; an item's
     * predicates. */
    VfList args;
    struct Cause *cause; /* of the predicates of `target` */
    guint32 mode;        /* a binding's F_BY_REF and F_MUTABLE */
    const Node *body;    /* that declares a binding */
    guint jump_depth;    /* how many loops and labelled blocks a jump leaves */
    guint position;      /* of a pattern, among the fields of its tuple */
    guint closure_index; /* among those of its item */
    guint closure_depth; /* how many closures hold a binding, or a closure's body */
    bool is_parameter;   /* on the whole pattern of one */
    bool is_reborrowed;  /* coerced from a shared reference to the same, as `&*e` */
    Type *hidden;    /* on an `impl Trait` result: what it hides, once its function is checked */
    Type *witness;   /* on `async` code: a tuple of all that it may hold across an `.await` */
    VfList captures; /* of Place */
    bool is_finite;  /* on a type's definition: it is known not to hold itself */
    bool is_in_reported_cycle;        /* on a trait: of supertraits */
    bool is_started;                  /* on an item: the check of its body has begun */
    bool is_sound;                    /* on a body: it has all its types, and no error */
    struct ConstResult *const_result; /* on a const's body: see consteval/constants.c */
    const char *unsupported; /* on an item or a constant: what stopped the check of its body */
} Typed;

typedef struct Program Program;
struct Checker;

/* What an earlier pass must ask of a later one. The language has this circle: a type may hold a
 * const, and a const has a body. */
typedef struct {
    /* NULL, or why the body could not be checked. */
    const char *(*check_anonymous)(Program *program, Node *body, Type *type);
    /* Checks the body of a function, const or static, unless that has begun already. */
    void (*check_item_body)(Program *program, const Def *item);
    /* The value as the model spells it, or NULL. */
    const char *(*constant_text)(Program *program, Node *expr, Type *type);
    /* Runs on each body that has its types and no error. */
    void (*check_typed_body)(struct Checker *checker, Node *body);
} Providers;

/* Checking a body takes far more stack than one level of a type does. */
enum {
    DEPTH_OF_A_BODY = MAX_NESTING / 20
};

struct Program {
    Session *session;
    const Crate *crate;
    const Providers *providers;
    GHashTable *impl_index;
    NodeMap variable_places; /* by binding, while a control-flow graph is built: see mir/ */
    int depth;
    gint64 const_steps; /* that consteval has taken */
    gint64 steps_left;  /* shared by all items, so that time and memory grow with the program */
};

/* NULL if the node has not been checked. */
static inline Typed *find_typed(const Session *session, const Node *node)
{
    return node_map_get(&session->typed, node);
}

/* The same, but it adds an empty one if there is none. */
Typed *typed(Session *session, const Node *node);

/* The type that a checked pattern is matched against, with the references that it looks through. */
static inline Type *matched_type(const Session *session, const Node *pattern)
{
    const Typed *result = find_typed(session, pattern);
    if (!result->adjustments.len)
        return result->type;

    const Adjustment *outermost = result->adjustments.at[0];
    return outermost->type;
}

/* What a closure's body gives: for an async one, the output of its future. */
static inline Type *closure_result(const Type *closure)
{
    Type *result = type_last_arg(type_arg(closure, CLOSURE_SIGNATURE));
    if (closure->flags & F_ASYNC)
        return type_arg(result, 0);
    return result;
}

/* Whether the pattern has a `ref mut`. */
bool borrows_mutably(const Node *pattern);
