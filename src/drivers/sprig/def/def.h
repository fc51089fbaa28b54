/* What a name can stand for: an item, a binding or a parameter, of this crate or another. */
#pragma once

#include "syntax/ast.h"

typedef enum {
    DEF_UNKNOWN, /* sprig can't tell what the name means: `unsupported` says why */
    DEF_ERROR,   /* it means nothing, and that has been reported */
    DEF_PRIMITIVE,
    DEF_LOCAL,
    DEF_PARAM, /* a generic parameter, or a trait's `Self` */
    DEF_SELF,  /* `Self` in an impl or a type's definition */
    DEF_ITEM,  /* of the kind of its `node`; a field and a variant too */
    DEF_BLOCK, /* a scope for the items inside a block */
} DefKind;

typedef enum {
    NS_TYPE,
    NS_VALUE,
    NS_MACRO,
    NS_COUNT
} Namespace;

typedef struct Def {
    DefKind kind;
    Symbol name;
    Node *node;
    struct Def *parent;        /* the module, block or item that holds it */
    const struct Def *visible; /* the module within which it may be named */
    const char *unsupported;   /* the construct that keeps later passes from using it */
    guint index;               /* of a field, a variant or a generic parameter */

    /* A module or a block */
    VfList globs;       /* its glob imports */
    VfList renames;     /* its imports with `as` */
    guint search;       /* the latest search for a trait that came through it */
    const char *open;   /* a macro that was not expanded, and so may have added names */
    bool is_incomplete; /* by an error, so a name that it lacks is not one more */

    /* An item */
    VfList generics;               /* its type and const parameters */
    guint inherited;               /* how many of those, at the front, are its parent's */
    VfList impls;                  /* a trait's impls, or a type's derived ones */
    VfList derives;                /* a type's, of Derive */
    const struct Def *derived_for; /* the type whose `#[derive]` made this impl */
    const Node *block;             /* the extern block that declares it */

    /* A local, a generic parameter or `Self` */
    guint order;          /* when it came into scope; a `macro_rules!` has one too */
    struct Def *shadowed; /* what it hides */
    struct Def *owner;    /* the item that declares it */
    bool may_be_unbound;  /* some alternative of its pattern lacks it */
    struct Type *type;    /* a local's, set by type checking */

    /* An item of another crate */
    Symbol crate_name;
    Symbol lang; /* its `#[lang]` name, if any */
    guint64 id;  /* its number in the snapshots */
} Def;

/* One of the names in a `#[derive]`. */
typedef struct {
    const Def *trait; /* NULL if the macro is procedural */
    Span span;
} Derive;

/* False if the name that led to it is unknown or in error. */
static inline bool def_is_resolved(const Def *def)
{
    return def->kind != DEF_UNKNOWN && def->kind != DEF_ERROR;
}

static inline bool def_is(const Def *def, NodeKind kind)
{
    return def && def->kind == DEF_ITEM && def->node->kind == kind;
}

static inline bool def_is_adt(const Def *def)
{
    return def_is(def, N_STRUCT) || def_is(def, N_ENUM) || def_is(def, N_UNION);
}

static inline bool def_is_associated(const Def *def)
{
    return def->kind == DEF_ITEM && (def_is(def->parent, N_IMPL) || def_is(def->parent, N_TRAIT));
}

static inline bool def_is_external(const Def *def)
{
    return def->crate_name != NULL;
}

/* Whether `scope` is `module` or inside it. */
bool def_is_within(const Def *scope, const Def *module);

/* Whether it is an item of `core`, `alloc` or `std`. */
bool def_is_standard(const Def *def);

bool has_procedural_derive(const Def *type);

/* The scope itself if it is a module. */
Def *enclosing_module(Def *scope);
