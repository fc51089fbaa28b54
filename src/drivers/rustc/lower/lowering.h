/* What the files of this folder share.
 *
 * Lowering reads two of rustc's trees side by side. Items, patterns and control flow follow HIR,
 * which has them nearly as they were written. Other expressions follow THIR, which has their types
 * and their adjustments: the borrows, dereferences and coercions that the type checker inserts.
 *
 * A parameter named `hir` or `thir` is a node of that dump. A string such as "kind.0.def_id" is a
 * way down from such a node, by field names and positions (see dump_path).
 *
 * No function here returns NULL unless it says so: what it can't express is a placeholder. */
#pragma once

#include "lower.h"

/* A loop or a labelled block that encloses the current expression. */
typedef struct JumpTarget {
    gpointer hir_id;
    const struct JumpTarget *outer;
} JumpTarget;

/* The lowering context, always named `l`. To enter a scope, a function changes a copy of it. */
typedef struct {
    VfArena *arena;
    Program *program;
    Hir *hir;
    Library *library;

    /* Tables for the whole crate, which all copies share. */
    GHashTable *lowered_items;  /* HirDef → its node */
    GHashTable *external_defs;  /* kind and path in another crate → its node */
    GHashTable *inherent_impls; /* path of an item in another crate's impl → MirCallee */
    GHashTable *missing_impls;  /* the paths that `inherent_impls` lacked when a type needed them */
    GHashTable *derived_impls;  /* a type's node → VfList of HirDef, in source order */

    /* The current scope. */
    const HirDef *item;
    const VfList *trait_args;      /* substituted for Self and the parameters of `item`, or NULL */
    const JumpTarget *jump_target; /* the innermost one, or NULL */
} Lowering;

/* A THIR expression, with the HIR expression that it comes from. */
typedef struct {
    const ThirBody *body;
    const Dump *thir; /* the Expr, or NULL if there is no such expression */
    const Dump *kind; /* its `kind` field */
    const Dump *hir;  /* the expression that it is a part or an adjustment of */
    bool is_mutated;  /* it is a place that is assigned to or mutably borrowed */
} TypedExpr;

/* A definition of this crate (`local`) or of another (`path`). Both are NULL if it is unknown. */
typedef struct {
    const HirDef *local;
    const char *path;
    const char *kind; /* goes with `path`; a segment kind of the model, such as "struct" */
} Definition;

/* lower.c */

/* The context at the crate's root. It owns the tables, which its copies borrow. */
Lowering lowering_start(Program *program, Library *library);
void lowering_clear(Lowering *l);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lowering, lowering_clear)

/* nodes.c: shorthands for building the model's nodes */

typedef struct {
    RrField field;
    RrNode *node;
} Child;

/* A new node with some of its children: NODE(l, RR_DEREF, {RR_F_EXPR, pointer}, {RR_F_TY, ty}). */
#define NODE(l, kind, ...) node_with(l, kind, (const Child[]){__VA_ARGS__, {RR_F_NONE}})
RrNode *node_with(const Lowering *l, RrKind kind, const Child *children);
RrNode *node_with_list(const Lowering *l, RrKind kind, RrField field, VfList children);
/* Sets a text field to a copy of `text`, which may hold NULs. */
RrNode *set_text_copy(const Lowering *l, RrNode *node, RrField field, const GString *text);

RrNode *placeholder(const Lowering *l, const char *format, ...) G_GNUC_PRINTF(2, 3);
RrNode *text_node(const Lowering *l, const char *text);
RrNode *tuple_type(const Lowering *l, VfList elements);
/* `kind` is RR_REF_TYPE or RR_PTR_TYPE. */
RrNode *pointer_type(const Lowering *l, RrKind kind, bool is_mutable, RrNode *pointee);
RrNode *self_param_type(const Lowering *l);

/* spans.c: source positions. Each setter returns `node`, and keeps a span that it already has. */

/* Gives the node the span of a HIR node, unless that is in the standard library. */
RrNode *set_span(const Lowering *l, RrNode *node, const Dump *hir);
/* The same, but an operator or a method call is at its sign or name, not at its first operand. */
RrNode *set_expr_span(const Lowering *l, RrNode *node, const Dump *hir);
/* Gives the node its operand's span. The dumps don't say where a standard macro was called. */
RrNode *inherit_span(RrNode *node, const RrNode *operand);
/* Also true of a node that has no span. */
bool is_in_library(const Dump *hir);

/* defs.c: references to items */

/* `kind` is used only for a definition of another crate. */
Definition definition_of_id(const Lowering *l, DefId id, const char *kind);
/* `res` is rustc's Res: what name resolution found for a path. */
Definition definition_of_res(const Lowering *l, const Dump *res);
Definition definition_of_trait_ref(const Lowering *l, const Dump *trait_ref);
Definition definition_of_type(const Lowering *l, const Ty *ty);
/* The struct or union, or the enum's variant that has that index and that `qpath` names. */
Definition definition_of_variant(const Lowering *l, const Ty *ty, int index, const Dump *qpath);
/* `kind` is the parent's. */
Definition definition_parent(const Lowering *l, Definition definition, const char *kind);
bool definition_is_known(Definition definition);
bool is_external_trait_item(Definition definition);
bool is_external_impl_item(Definition definition);
const char *last_segment(const char *path);

RrNode *lower_def(const Lowering *l, Definition definition);
/* The model names another crate's inherent impl for the head of its self type: `Vec` for
 * `impl<T> Vec<T>`, `slice` for `impl<T> [T]`. `head` is that name, or NULL. */
RrNode *lower_def_in_impl(const Lowering *l, Definition definition, const char *head);

/* inferred_types.c, inferred_params.c, trait_objects.c: types in bodies */

const Ty *type_of(const Lowering *l, const Dump *thir);
RrNode *lower_type_of(const Lowering *l, const Dump *thir);
RrNode *lower_ty(const Lowering *l, const Ty *ty);
/* Both leave out the global allocator. The range is from `start` up to, but not with, `end`. */
VfList lower_ty_args(const Lowering *l, const Ty *ty);
VfList lower_ty_range(const Lowering *l, VfList types, guint start, guint end);
/* For a TY_PATH that names `definition`. `kind` is RR_DEF_TYPE or RR_BOUND. */
RrNode *lower_path_type(const Lowering *l, RrKind kind, const Ty *ty, Definition definition);
RrNode *lower_unknown_type(const Lowering *l, const Ty *ty);
RrNode *lower_inferred_param(const Lowering *l, const Ty *ty);
bool is_param_in_scope(const Lowering *l, const char *name);
RrNode *lower_trait_object(const Lowering *l, const Ty *dyn);

/* hir_types.c, hir_paths.c: types in signatures */

RrNode *lower_hir_ty(const Lowering *l, const Dump *ty);
RrNode *lower_path_ty(const Lowering *l, const Dump *qpath);
RrNode *lower_const_arg(const Lowering *l, const Dump *arg);
/* A use of a type or const parameter. */
RrNode *lower_param_type(const Lowering *l, const HirDef *param);
RrNode *lower_return_type(const Lowering *l, const Dump *fn_decl);
/* Appends the type and const arguments of a path segment or of an associated type's binding. */
void lower_generic_args(const Lowering *l, const Dump *generic_args, VfList *args);
/* NULL for Rust's own ABI. */
const char *lower_abi(const Lowering *l, const Dump *abi);

/* generics.c */

/* Adds the parameters and `where` clauses of the current item to its node, and returns that. */
RrNode *lower_generics(const Lowering *l, RrNode *item);
VfList lower_bounds(const Lowering *l, const Dump *bounds);
RrNode *lower_trait_ref(const Lowering *l, const Dump *trait_ref);
VfList lower_param_bounds(const Lowering *l, const HirDef *param);
bool is_impl_trait_param(const HirDef *param);
/* The bounds after the colon in `trait A: B + C`, or NULL. */
const Dump *supertrait_bounds(const HirDef *trait);

/* associated.c */

/* The associated type of that name in the trait or a supertrait. */
const char *associated_name(const Lowering *l, const Dump *ident, const Dump *generic_args);
Definition find_associated_type(const Lowering *l, Definition trait, const char *name);
/* `base::segment`, where `base` is a type parameter or Self. */
RrNode *lower_projection(const Lowering *l, const Dump *base, const Dump *segment);

/* delegations.c */

bool is_delegation(const Dump *fn_decl);
/* Gives `function` its parameters, result and body, or returns a placeholder. */
RrNode *lower_delegation(const Lowering *l, RrNode *function, const Dump *fn_decl);

/* derives.c */

bool is_derived(Program *program, const HirDef *item);
/* Lists the impl's trait among its type's derives and returns NULL, or returns a placeholder. */
RrNode *record_derive(const Lowering *l, const HirDef *impl);

/* items.c, functions.c */

/* NULL for an item that prints nothing. */
RrNode *lower_item(const Lowering *outer, const HirDef *item);
RrNode *lower_crate_root(const Lowering *l);
/* The current item, which is a function. */
RrNode *lower_function(const Lowering *l);
RrNode *param_from_pattern(const Lowering *l, RrNode *pattern, RrNode *ty);
/* A closure or an `async` block. */
RrNode *lower_closure(const Lowering *l, TypedExpr expr);

/* typed_expr.c: moving about in THIR */

/* The Scope that THIR has for a HIR expression. */
TypedExpr typed_expr_of(const Lowering *l, const Dump *hir);
/* The expression that a reference such as `e12` stands for, in the body of `parent`. */
TypedExpr typed_expr_at(TypedExpr parent, const Dump *reference);
/* The same for the reference at `path` in the parent's kind, such as "lhs" or "args.0". */
TypedExpr operand_of(TypedExpr parent, const char *path);
/* Goes inside the Scopes: to the outermost adjustment, or else to the expression itself. */
TypedExpr peel_scopes(const Lowering *l, TypedExpr expr);

/* exprs.c */

RrNode *lower_expr(const Lowering *l, const Dump *hir);
RrNode *lower_typed_expr(const Lowering *l, TypedExpr expr);
RrNode *lower_operand(const Lowering *l, TypedExpr parent, const char *path);
VfList lower_operands(const Lowering *l, TypedExpr parent, const char *key);
/* These two return NULL if there is no such expression. */
RrNode *lower_optional_expr(const Lowering *l, const Dump *hir);
RrNode *lower_optional_operand(const Lowering *l, TypedExpr parent, const char *path);
/* The value of the Body that a child of `owner` refers to. NULL if there is none. */
RrNode *lower_body(const Lowering *l, const Dump *owner);

/* adjustments.c */

bool is_adjustment(TypedExpr expr);
/* A borrow of `place` that the program doesn't write. */
RrNode *lower_autoref(const Lowering *l, TypedExpr place, bool is_mutable);
RrNode *lower_coercion(const Lowering *l, TypedExpr expr);

/* places.c */

RrNode *lower_borrow(const Lowering *l, TypedExpr expr);
RrNode *lower_raw_borrow(const Lowering *l, TypedExpr expr);
RrNode *lower_deref(const Lowering *l, TypedExpr expr);
RrNode *lower_field(const Lowering *l, TypedExpr expr);

/* callees.c */

/* Fills in the target, the dispatch and the type arguments of a `call`, `path` or `fn_def`.
 * `args` are the callee's generic arguments, as Ty. `use` is where the program names it, and
 * `receiver` is the type of its first argument; either may be NULL. */
RrNode *set_callee(const Lowering *l, RrNode *node, Definition callee, VfList args,
                   const TypedExpr *use, const Ty *receiver);
/* As lower_def, and names another crate's inherent impl if the program calls the function. */
RrNode *lower_def_in_type(const Lowering *l, Definition definition);
/* The same for a trait's item. `trait_args` are Self and the trait's arguments, already lowered. */
RrNode *set_trait_callee(const Lowering *l, RrNode *node, Definition callee, VfList trait_args);
/* The head (see lower_def_in_impl) of the type in `Type::name`, or NULL. */
const char *qself_head(const Lowering *l, const Dump *qpath);

/* calls.c, ranges.c */

RrNode *lower_call(const Lowering *l, TypedExpr expr);
RrNode *lower_function_path(const Lowering *l, TypedExpr expr);
RrNode *lower_const_path(const Lowering *l, TypedExpr expr);
/* Whatever builds a struct, a union or a variant. */
RrNode *lower_adt(const Lowering *l, TypedExpr expr);
/* Whether a struct literal or a call is the desugaring of `a..b` or of another range. */
bool is_range(const Lowering *l, const Dump *hir);
RrNode *lower_range_struct(const Lowering *l, TypedExpr expr);
RrNode *lower_range_call(const Lowering *l, TypedExpr expr);

/* operators.c */

RrNode *lower_literal_expr(const Lowering *l, TypedExpr expr);
RrNode *lower_unary(const Lowering *l, TypedExpr expr);
RrNode *lower_binary(const Lowering *l, TypedExpr expr);
RrNode *lower_compound_assignment(const Lowering *l, TypedExpr expr);
RrNode *lower_index(const Lowering *l, TypedExpr expr);

/* literals.c */

/* `literal` is rustc's LitKind. `ty` is printed only for a number, and may be NULL. */
RrNode *lower_literal(const Lowering *l, const Dump *literal, bool is_negative, RrNode *ty);
RrNode *lower_const_value(const Lowering *l, const Ty *value);

/* blocks.c, control.c */

RrNode *lower_block(const Lowering *l, const Dump *block, RrNode *ty);
RrNode *lower_block_expr(const Lowering *l, TypedExpr expr);
RrNode *lower_const_block(const Lowering *l, TypedExpr expr);
/* The context inside a loop or a labelled block. It points to `storage`, which must outlive it. */
Lowering enter_jump_target(const Lowering *l, const Dump *hir, JumpTarget *storage);
/* An expression that a pattern is matched against. It is mutated if that binds by `ref mut`. */
RrNode *lower_scrutinee(const Lowering *l, const Dump *hir, bool is_mutated);
RrNode *lower_if(const Lowering *l, TypedExpr expr);
RrNode *lower_let_condition(const Lowering *l, TypedExpr expr);
RrNode *lower_match(const Lowering *l, TypedExpr expr);
RrNode *lower_loop(const Lowering *l, TypedExpr expr);
/* `break` or `continue`. */
RrNode *lower_jump(const Lowering *l, TypedExpr expr);

/* patterns.c, const_patterns.c */

RrNode *lower_pattern(const Lowering *l, const Dump *hir, const Dump *thir);
/* The pattern of a HIR `let` or Arm. */
RrNode *lower_pattern_of(const Lowering *l, const Dump *let_or_arm);
/* A literal or a const in a pattern. `const_id` is the const's DefId if THIR has it, else NULL. */
RrNode *lower_pattern_value(const Lowering *l, const Dump *hir, const Dump *const_id, RrNode *ty);
/* Whether a lowered pattern is just `x` or `mut x`. */
bool is_plain_binding(const RrNode *pattern);
/* Makes a `let` or a parameter declare the local of such a pattern. */
RrNode *declare_plain_binding(RrNode *node, const RrNode *pattern);
bool binds_by_ref_mut(const Dump *hir_pattern);

/* macros.c, macro_operands.c, format.c */

/* NULL unless the expression is the whole of a call of a macro that has a node of its own. */
RrNode *lower_macro(const Lowering *l, TypedExpr expr);
/* Adds to `node` the operands that the program gave to `call`, which expanded to `hir`. */
void add_macro_operands(const Lowering *l, RrNode *node, const Expansion *call, const Dump *hir);
/* `format` is the AST's FormatArgs, and `hir` is what rustc lowered it to. */
RrNode *lower_format_args(const Lowering *l, const Dump *hir, const Dump *format);

/* asm.c */
RrNode *lower_asm(const Lowering *l, TypedExpr expr);
