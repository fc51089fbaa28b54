/* An index of the hir-tree dump: the program as written, with macros expanded and paths resolved.
 * It hides the differences between releases of rustc in where they keep the parts of an item. */
#pragma once

#include "ids.h"

/* Something of the local crate that has a DefId. A constructor is its struct or variant. */
typedef struct HirDef {
    const char *path; /* without the crate's name, as "m::{impl#0}::f" */
    const char *name;
    const Dump *node; /* an item of any sort, a Variant, a GenericParam, a Closure or an OpaqueTy */
    const Dump *kind; /* an item's `kind` field, such as `Struct(…)` */
    const Dump *generics; /* an item's Generics, or NULL */
    /* The trait or impl of an associated item, the enum of a variant, and the item that holds a
     * parameter, a closure or an opaque type. */
    const struct HirDef *parent;
    VfList members; /* the items of a module, trait, impl or extern block; an enum's variants */
    VfList params;  /* its own type and const parameters */
    int ordinal;    /* among its parent's variants, parameters, closures or opaque types */
} HirDef;

typedef struct {
    VfArena *arena;
    const HirDef *root;
    VfList items;         /* every item of every sort */
    VfList extern_crates; /* the `extern crate` items among them */
    GHashTable *defs;     /* DefId's index → HirDef */
    GHashTable *nodes;    /* HirId → Expr, or the Binding of a pattern */
    GHashTable *bodies;   /* HirId → Body */
    GHashTable *types;    /* path → the HirDef of a type or trait */
    /* The same for those declared inside an impl: hir_path_below_impl → VfList of HirDef */
    GHashTable *impl_types;
} Hir;

/* NULL if the dump has no crate. */
Hir *hir_index(VfArena *arena, const Dump *dump);
void hir_free(Hir *hir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hir, hir_free)

/* These return NULL for what the dump doesn't have. */
const HirDef *hir_def(const Hir *hir, int index);
const Dump *hir_node(const Hir *hir, gpointer id);
/* The Body that a child of `node` refers to. */
const Dump *hir_body(const Hir *hir, const Dump *node);

/* The rest of a path after its last impl, such as "f::S" for "m::{impl#0}::f::S", or NULL. */
const char *hir_path_below_impl(const char *path);

/* The type or trait that THIR spells as `path` in a body of `user`. */
const HirDef *hir_type_named(const Hir *hir, const char *path, const HirDef *user);

/* How many type and const parameters come before the item's own. These are a trait's Self, and the
 * parameters of the item's parent. */
int hir_inherited_params(const HirDef *item);

/* The TraitRef of an impl, or NULL. */
const Dump *hir_impl_trait(const HirDef *impl);

/* The resolution (`res`) of a QPath, or of a Ty or Expr that is a path. NULL for a path such as
 * `T::new`, which only type checking resolves. */
const Dump *hir_res(const Dump *node);
/* The QPath of a path, a struct literal, a call of a path, or a pattern that names something. */
const Dump *hir_qpath(const Dump *node);
/* The local definition that a `res` names, or NULL. */
const HirDef *hir_res_def(const Hir *hir, const Dump *res);

/* Whether a FnDecl's parameters end with `...`. */
bool hir_is_variadic(const Dump *decl);
