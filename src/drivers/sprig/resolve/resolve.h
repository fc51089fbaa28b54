/* Name resolution: gives each item and binding a Def, and each path the Def that it names. */
#pragma once

#include "syntax/ast.h"

typedef enum {
    DEF_UNKNOWN, /* sprig can't tell what the name means: `unsupported` says why */
    DEF_ERROR,   /* it means nothing, and that has been reported */
    DEF_PRIMITIVE,
    DEF_LOCAL,
    DEF_ITEM,  /* of the kind of its `node` */
    DEF_BLOCK, /* a scope for the items inside a block */
} DefKind;

typedef struct Def {
    DefKind kind;
    Symbol name;
    Node *node;
    struct Def *parent;        /* the module, block or struct that holds it */
    const struct Def *visible; /* the module within which it may be named */
    const char *unsupported;   /* the construct that keeps later passes from using it */

    /* A module or block. It is `open` if a macro that was not expanded may have added names. */
    VfList globs;
    const char *open;

    /* A field: its index. A local or a macro: when it came into scope. A local: the one it shadows, and its function. */
    guint order;
    struct Def *shadowed;
    const struct Def *function;

    /* Set by type checking: the type of a local or field, or a function's result. */
    struct Type *type;
    struct Body *body;
} Def;

typedef struct {
    Def *root;
    const Def *main; /* NULL in a library */
    VfList items;              /* the Defs of all functions and structs that were resolved */
    const char *unsupported;   /* the first item that was not */
    bool has_unknown_impls;    /* such an item or a macro may implement Deref */
} Crate;

/* Paths inside what sprig doesn't handle are left without a Def. NULL if there is no point in
 * going on: sprig gave up, or an import failed, after which rustc stops too. */
Crate *resolve_crate(Session *session, Node *root);

static inline bool def_is(const Def *def, NodeKind kind)
{
    return def->kind == DEF_ITEM && def->node->kind == kind;
}

/* Whether `scope` is `module` or inside it. */
bool def_is_within(const Def *scope, const Def *module);
