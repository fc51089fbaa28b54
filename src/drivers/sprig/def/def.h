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

    /* A module or block. It is `open` if a macro that was not expanded may have added names. */
    VfList globs, renames; /* imports */
    guint search;          /* the latest that came through it */
    const char *open;

    /* An item's type and const parameters, the first `inherited` of which are its parent's. */
    VfList generics;
    guint inherited;
    VfList impls;      /* of a trait */
    const Node *block; /* the extern block that declares it */

    guint index; /* of a field, a variant or a generic parameter */
    guint order; /* when a local or a macro came into scope */
    /* A local, a generic parameter or `Self`: what it hides, and the item that declares it. */
    struct Def *shadowed, *owner;
    bool may_be_unbound; /* a local that some alternative of its pattern lacks */

    /* An item of another crate: that crate, its `#[lang]` name if any, and its snapshot's number.
     */
    Symbol crate_name, lang;
    guint64 id;

    struct Type *type; /* a local's, set by type checking */
} Def;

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
    return def->crate_name;
}

/* Whether `scope` is `module` or inside it. */
bool def_is_within(const Def *scope, const Def *module);
