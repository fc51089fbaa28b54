/* The control-flow graph of a typed body: what it does to places, in the order that it runs. Values
 * are left out. Control goes from each statement to the next, unless it is a jump. */
#pragma once

#include "mir/properties.h"

/* Where a jump goes. */
typedef struct {
    guint index; /* of a statement */
} Label;

/* A variable or a temporary of one body, or a variable around a closure as the closure sees it. */
typedef struct Local {
    const struct Body *body;
    const Def *variable; /* NULL for a temporary */
    struct Local *outer; /* what a closure's view is a view of; NULL in any other local */
    VfList captures;     /* in such a view: the closure's Places of that variable */
    bool is_mutable;
    bool is_deferred;        /* declared without a value */
    bool is_parameter;       /* holds all of an argument */
    bool is_named_elsewhere; /* by a guard, or by a closure that doesn't capture it, as in `let _ =
                                x` */

    /* What the checks found in other locals: in a closure's view, or where it was moved to. */
    bool is_read_in_closure, is_changed_elsewhere;

    guint initializer;     /* the first statement of what gives it its value */
    guint first, last;     /* the statements that mention it lie between these */
    guint loop_depth;      /* how many loops hold its declaration */
    const Label *loop_end; /* of the last loop that mentions it, but doesn't hold its declaration */
    VfList statements;     /* those that mention it */
} Local;

typedef enum {
    PLACE_LOCAL,
    PLACE_DEREF,
    PLACE_FIELD,
    PLACE_INDEX,   /* `a[i]`, or part of a slice in a pattern */
    PLACE_ELEMENTS /* part of an array in a pattern */
} PlaceKind;

typedef struct MirPlace {
    PlaceKind kind;
    Local *local;
    const struct MirPlace *base; /* NULL for PLACE_LOCAL */
    guint depth;                 /* how many bases it has */
    Type *type;
    const Def *variant; /* that a field belongs to, in an enum */
    guint64 from, to;   /* a field's index is `from`; elements are [from, to) */
} MirPlace;

typedef enum {
    MIR_DECLARE, /* a local begins, without a value */
    MIR_BIND,    /* a local begins, with a value */
    MIR_ASSIGN,
    MIR_COPY,
    MIR_MOVE,
    MIR_BORROW,
    MIR_BORROW_MUT,
    MIR_CAPTURE_MUT,  /* a closure's mutable borrow, for which a local needn't be `mut` */
    MIR_MENTION,      /* what is matched, which may be left unread */
    MIR_DISCRIMINANT, /* reads no field */
    /* The rest have no place. */
    MIR_CALL, /* returns, unless its type has no value */
    MIR_GOTO,
    MIR_BRANCH, /* to the target, or to the next statement */
    MIR_STOP
} StatementKind;

typedef struct {
    StatementKind kind;
    guint index;
    Span span;

    const MirPlace *place;
    const Place *capture; /* what holds the place, if it is outside the closure */
    /* The assignment or the binding that it is for, the closure that captures, or the call. */
    const Node *node;
    const struct Scrutinee *scrutinee; /* what a binding takes its value from */
    bool makes_reference; /* a borrow that is neither raw nor a capture nor for a guard */

    const Label *target;
    bool is_target_first; /* in rustc's order of blocks, which decides between like errors */
} Statement;

typedef struct Scrutinee {
    const MirPlace *place;
    Span span;
} Scrutinee;

typedef struct Body {
    const Node *closure; /* or `async` block; NULL for an item's own body */
    ClosureKind kind;
    VfList statements; /* the last is a MIR_STOP */
    VfList locals;
} Body;

/* The Body of each closure in it, and last its own. */
VfList build_mir(Checker *c, Node *body);

/* places.c: whether `place` is `prefix` or a part of it. Elements that overlap count as equal. */
bool is_prefix_of(const MirPlace *prefix, const MirPlace *place);
/* The place whose value a move takes or an assignment gives: all of a union, for a field of one. */
const MirPlace *move_path(const MirPlace *place);
/* The closure's capture that holds the place, or NULL. */
const Place *find_capture(const MirPlace *place);
/* As a message names it. */
const char *describe_place(VfArena *arena, const MirPlace *place);

/* Whether the place is what a reference or a raw pointer points to, and not a Box. */
static inline bool is_pointer_target(const MirPlace *place)
{
    return place->kind == PLACE_DEREF && is_pointer_like(place->base->type);
}

static inline Statement *statement_at(const Body *body, guint index)
{
    return body->statements.at[index];
}
