/* Type checking: what it is asked, and what it leaves on the syntax tree. */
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
    guint32 mode;            /* a binding's F_BY_REF and F_MUTABLE */
    guint depth;             /* of a jump; a pattern's position in a tuple; a closure's index */
    guint closure_depth;     /* how many closures hold a binding, or a closure's body */
    bool is_reborrowed;      /* coerced from a shared reference to the same, as `&*e` */
    VfList captures;         /* of Place */
    bool is_finite;          /* on a type's definition: it is known not to hold itself */
    const char *unsupported; /* on an item or a constant: what stopped the check of its body */
} Typed;

typedef struct {
    Session *session;
    const Crate *crate;
    GHashTable *impl_index;
    int depth;
    gint64 steps_left; /* shared by all items, so that time and memory grow with the program */
} Program;

/* Checks every item, and gives each node of a body that it handles a Typed with no variable. */
void check_crate(Program *program);

Typed *typed(Session *session, Node *node);

/* Signatures as they are written: aliases stay, and defaults are not filled in. Each is worked out
 * once, on demand. What sprig can't handle is a TY_UNKNOWN. */
Type *written_type(Program *program, Node *node); /* NULL is `()` */
Type *written_const(Program *program, Node *expr, Type *type);
Type *written_length(Program *program, Node *expr);
/* A TY_IMPLEMENTS for the path of a bound or an impl. Its bindings are in the path's Typed. */
Type *written_trait(Program *program, Node *path, Type *self);
/* The bounds and where-clauses of an item, without its parent's. */
VfList written_predicates(Program *program, const Def *item);
/* `Self` in an impl, a trait or a type's definition. */
Type *written_self(Program *program, const Def *item);

/* The default of a generic parameter, or NULL. */
Type *written_default(Program *program, const Def *parameter);

/* NULL for Rust's own. */
const char *abi_of(const Node *node);

/* A literal's value as the model spells it, or NULL if it is malformed. */
const char *literal_value(Session *session, const Token *token, size_t *length);
bool literal_is_float(const Token *token);

/* The statement that gives a block its value, or NULL. */
Node *block_tail(const Node *block);

/* What a closure's body gives: for an async one, the output of its future. */
static inline Type *closure_result(const Type *closure)
{
    const Type *signature = type_arg(closure, CLOSURE_SIGNATURE);
    Type *result = type_arg(signature, signature->args.len - 1);
    return closure->flags & F_ASYNC ? type_arg(result, 0) : result;
}

/* Whether the pattern has a `ref mut`. */
bool borrows_mutably(const Node *pattern);

/* `..` or `name @ ..` */
static inline bool is_slice_rest(const Node *pattern)
{
    return (pattern->kind == N_PAT_BINDING && pattern->pat ? pattern->pat : pattern)->kind ==
           N_PAT_REST;
}

static inline bool takes_self(const Node *item)
{
    return item->kind == N_FN && item->list.len && ((const Node *)item->list.at[0])->flags & F_SELF;
}

static inline bool is_unsafe_item(const Node *item)
{
    return item->flags & F_FOREIGN ? !(item->flags & F_SAFE) : item->flags & F_UNSAFE;
}

static inline Node *without_parentheses(Node *expr)
{
    while (expr->kind == N_PAREN)
        expr = expr->lhs;
    return expr;
}
