/* What the parts of the translation share. Items, patterns and control flow follow HIR, which has
 * them as written; other expressions follow THIR, which has their types and adjustments. No
 * function here returns NULL unless it says so: what it can't express is a placeholder. */
#pragma once

#include "lower.h"

/* A loop or a labelled block that encloses the expression at hand. */
typedef struct JumpTarget {
    gpointer id;
    const struct JumpTarget *outer;
} JumpTarget;

/* It is passed by pointer, and copied to change the scope. */
typedef struct {
    VfArena *arena;
    Program *program;
    Hir *hir;
    Library *library;
    GHashTable *shown;     /* HirDef → its node */
    GHashTable *externals; /* path → its node */
    GHashTable *callees;   /* path → MirCallee */
    GHashTable *missed;    /* the paths that `callees` lacked when a type needed them */
    GHashTable *derives;   /* a type's node → VfList of its derived impls */
    const HirDef *item;
    const VfList *trait_args; /* what stands for Self and the parameters of `item`, or NULL */
    const JumpTarget *targets;
} Lowering;

/* The scope of the crate's root. It owns the tables, which its copies borrow. */
Lowering lowering_start(Program *program, Library *library);
void lowering_clear(Lowering *l);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lowering, lowering_clear)

/* A THIR expression. */
typedef struct {
    const ThirBody *body;
    const Dump *thir, *kind;
    const Dump *hir; /* the expression that it is a part or an adjustment of */
    bool is_mutated; /* it is a place that is assigned to or mutably borrowed */
} TypedExpr;

/* nodes.c */

typedef struct {
    RrField field;
    RrNode *node;
} Child;

RrNode *node_with(const Lowering *l, RrKind kind, const Child *children);
#define NODE(l, kind, ...) node_with(l, kind, (const Child[]){__VA_ARGS__, {RR_F_NONE}})
RrNode *placeholder(const Lowering *l, const char *format, ...) G_GNUC_PRINTF(2, 3);
RrNode *text_node(const Lowering *l, const char *text);
RrNode *tuple_type(const Lowering *l, VfList elements);
RrNode *pointer_type(const Lowering *l, RrKind kind, bool is_mutable, RrNode *target);
/* Gives the node the position of a HIR node, unless that is in the standard library. */
RrNode *set_span(const Lowering *l, RrNode *node, const Dump *hir);
/* An operator or a method call is where its sign or name is, not where its first operand starts. */
RrNode *set_expr_span(const Lowering *l, RrNode *node, const Dump *hir);
/* For a node that has no position yet: the dumps don't say where a library's macro was called. */
RrNode *inherit_span(RrNode *node, const RrNode *operand);
bool is_in_library(const Dump *hir);

/* defs.c */

/* A definition of this crate or of another. Both are NULL if it is unknown. */
typedef struct {
    const HirDef *local;
    const char *path;
    const char *kind; /* of an external one, as the model names it */
} Definition;

Definition definition_of_id(const Lowering *l, DefId id, const char *kind);
Definition definition_of_res(const Lowering *l, const Dump *res);
Definition definition_of_type(const Lowering *l, const Ty *ty);
/* The struct or union, or the enum's variant that has that index and that `qpath` names. */
Definition definition_of_variant(const Lowering *l, const Ty *ty, int index, const Dump *qpath);
Definition definition_parent(const Lowering *l, Definition definition, const char *kind);
bool is_external_trait_item(Definition definition);
const char *last_segment(const char *path);

RrNode *lower_def(const Lowering *l, Definition definition);
/* `head` names the inherent impl that the path goes through. */
RrNode *lower_def_in_impl(const Lowering *l, Definition definition, const char *head);

/* inferred.c: types in bodies */

RrNode *lower_ty(const Lowering *l, const Ty *ty);
/* The arguments from `start` up to `end`, less the global allocator. */
VfList lower_ty_args(const Lowering *l, VfList args, guint start, guint end);
const Ty *type_of(const Lowering *l, const Dump *thir_node);
RrNode *lower_type_of(const Lowering *l, const Dump *thir_node);
/* A node of that kind for a TY_PATH: a type or a bound. */
RrNode *lower_path_type(const Lowering *l, RrKind kind, const Ty *ty, Definition named);
RrNode *lower_unknown_type(const Lowering *l, const Ty *ty);

/* objects.c */

RrNode *lower_inferred_dyn(const Lowering *l, const Ty *ty);

/* written.c: types in signatures */

RrNode *lower_hir_ty(const Lowering *l, const Dump *ty);
RrNode *lower_const_arg(const Lowering *l, const Dump *arg);
RrNode *lower_param_type(const Lowering *l, const HirDef *param);
RrNode *lower_return_type(const Lowering *l, const Dump *decl);
/* Appends the type and const arguments that a path segment or a binding has. */
void lower_generic_args(const Lowering *l, const Dump *generic_args, VfList *args);
const char *lower_abi(const Lowering *l, const Dump *abi);

/* generics.c */

RrNode *lower_generics(const Lowering *l, RrNode *item);
VfList lower_bounds(const Lowering *l, const Dump *bounds);
RrNode *lower_trait_ref(const Lowering *l, const Dump *trait_ref);
VfList lower_param_bounds(const Lowering *l, const HirDef *param);
bool is_impl_trait_param(const HirDef *param);

/* associated.c */

/* The associated type of that name in the trait or a supertrait. */
Definition find_associated_type(const Lowering *l, Definition trait, const char *name);
/* `base::segment`, where `base` is a parameter or Self. */
RrNode *lower_projection(const Lowering *l, const Dump *base, const Dump *segment);

/* derives.c */

bool is_derived(const HirDef *item);
/* Returns a placeholder, or NULL once the trait is listed with its type. */
RrNode *record_derive(const Lowering *l, const HirDef *impl);

/* items.c, functions.c */

/* NULL for an item that prints nothing. */
RrNode *lower_item(const Lowering *outer, const HirDef *item);
RrNode *lower_function(const Lowering *l);
RrNode *lower_closure(const Lowering *l, TypedExpr site);

/* exprs.c */

RrNode *lower_expr(const Lowering *l, const Dump *hir);
RrNode *lower_typed_expr(const Lowering *l, TypedExpr site);
/* The value of the Body that a child of `holder` refers to. NULL if there is none. */
RrNode *lower_body(const Lowering *l, const Dump *holder);
TypedExpr typed_expr_of(const Lowering *l, const Dump *hir);
TypedExpr typed_expr_at(TypedExpr parent, const Dump *reference);
TypedExpr operand_of(TypedExpr parent, const char *key);
/* Goes through the Scopes, to the outermost adjustment if there is any. */
TypedExpr peel_scopes(const Lowering *l, TypedExpr site);
VfList lower_operands(const Lowering *l, TypedExpr site, const char *key);

/* places.c: places, borrows and adjustments */

bool is_adjustment(TypedExpr site);
RrNode *lower_inserted_borrow(const Lowering *l, TypedExpr place, bool is_mutable);
RrNode *lower_borrow(const Lowering *l, TypedExpr site);
RrNode *lower_raw_borrow(const Lowering *l, TypedExpr site);
RrNode *lower_deref(const Lowering *l, TypedExpr site);
RrNode *lower_field(const Lowering *l, TypedExpr site);
RrNode *lower_coercion(const Lowering *l, TypedExpr site);

/* callees.c, calls.c, operators.c */

/* Fills in the target, the dispatch and the type arguments of a `call`, `path` or `fn_def`. `use`
 * is where the program names it, and `receiver` is its first argument's type; either may be NULL.
 */
RrNode *set_callee(const Lowering *l, RrNode *node, Definition callee, VfList args,
                   const TypedExpr *use, const Ty *receiver);
RrNode *set_trait_callee(const Lowering *l, RrNode *node, Definition callee, VfList trait_args);
/* The head of the type in `Type::name`, or NULL. */
const char *qself_head(const Lowering *l, const Dump *qpath);
RrNode *lower_variant_path(const Lowering *l, RrKind kind, const Ty *ty, Definition variant);
RrNode *lower_call(const Lowering *l, TypedExpr site);
RrNode *lower_function_path(const Lowering *l, TypedExpr site);
RrNode *lower_const_path(const Lowering *l, TypedExpr site);
RrNode *lower_construction(const Lowering *l, TypedExpr site);
bool is_range(const Lowering *l, const Dump *hir);
RrNode *lower_unary(const Lowering *l, TypedExpr site);
RrNode *lower_binary(const Lowering *l, TypedExpr site);
RrNode *lower_compound_assignment(const Lowering *l, TypedExpr site);
RrNode *lower_index(const Lowering *l, TypedExpr site);
RrNode *lower_literal_expr(const Lowering *l, TypedExpr site);

/* literals.c */

RrNode *lower_literal(const Lowering *l, const Dump *literal, bool is_negative, RrNode *ty);
RrNode *lower_const_value(const Lowering *l, const Ty *value);

/* control.c */

RrNode *lower_block_expr(const Lowering *l, TypedExpr site);
RrNode *lower_const_block(const Lowering *l, TypedExpr site);
RrNode *lower_if(const Lowering *l, TypedExpr site);
RrNode *lower_let_condition(const Lowering *l, TypedExpr site);
RrNode *lower_match(const Lowering *l, TypedExpr site);
RrNode *lower_loop(const Lowering *l, TypedExpr site);
RrNode *lower_jump(const Lowering *l, TypedExpr site);

/* patterns.c */

RrNode *lower_pattern(const Lowering *l, const Dump *hir, const Dump *thir);
/* The pattern of a HIR `let` or Arm. */
RrNode *lower_pattern_of(const Lowering *l, const Dump *holder);
bool is_plain_binding(const RrNode *pattern);
bool binds_by_ref_mut(const Dump *hir_pattern);

/* macros.c, format.c */

/* NULL unless the expression is the whole of a call of a macro that has a node of its own. */
RrNode *lower_macro(const Lowering *l, TypedExpr site);
RrNode *lower_format_args(const Lowering *l, const Dump *hir, const Dump *format);
