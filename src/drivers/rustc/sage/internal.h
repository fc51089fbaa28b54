/* What the parts of --sage share. Sage's format uses a subset of the model's kinds of node, so we
 * build the model's nodes. But it shows reborrows, allocators and macro expansions that the model
 * leaves out, so we build them from the dumps and not from the model's tree.
 *
 * No function here returns NULL unless it says so. */
#pragma once

#include "../lower/lowering.h"

typedef struct {
    Lowering *lowering;
    VfArena *arena;
    const char *crate_name; /* as Sage names the fixture */
    GHashTable *numbers;    /* HirDef → its number + 1, so that none is NULL */
    GHashTable *paths;      /* path → HirDef */
    GHashTable *locals;     /* HirId → index, in the current function */
    GPtrArray *omissions;   /* the reasons why the output is partial, in the order they were met */
    guint expanded_types;   /* how many types the current field's type has expanded to */
} Sage;

/* defs.c */

/* Records that the output leaves `what` out. The text is not copied. */
void sage_mark_partial(Sage *sage, const char *what);
/* The placeholder for a Def. It marks the output as partial, as every placeholder does. */
RrNode *sage_unknown_def(Sage *sage, const char *what);
/* The Def's number if it has one, else its path. */
RrNode *sage_def(Sage *sage, Definition definition);
/* The Def's path, even if it has a number. */
RrNode *sage_def_by_path(Sage *sage, Definition definition);
/* Converts a Def that the model's lowering has made. */
RrNode *sage_def_from_model(Sage *sage, const RrNode *def);

/* types.c */

RrNode *sage_placeholder_type(Sage *sage, const char *what);
/* The placeholder for a type that Sage prints as rustc's debug text. */
RrNode *sage_unknown_type(Sage *sage);
/* `args` has the node to put in place of each type parameter, by index. It may be NULL. */
RrNode *sage_type(Sage *sage, const Ty *ty, const VfList *args);
RrNode *sage_type_of(Sage *sage, const Dump *thir_node);
/* Converts the generic arguments from `start` up to `end`, and leaves out those that are consts. */
VfList sage_type_args(Sage *sage, VfList types, guint start, guint end);

/* fields.c */

/* `written` is the HIR type of a field of the current item. */
RrNode *sage_field_type(Sage *sage, const Dump *written);

/* defaults.c */

/* Expands a type or alias of the standard library that is given `count` type arguments. In the
 * result, these are the parameters 0, 1… Returns NULL if rustc doesn't tell. */
const Ty *sage_expand_library_type(Library *library, const char *path, guint count);

/* items.c */

RrNode *sage_root(Sage *sage);

/* exprs.c */

/* Which implicit adjustments Sage shows on an expression depends on where that stands. It always
 * shows `never_to_any`. */
typedef enum {
    SHOW_NONE,
    SHOW_DEREFS,             /* on the base of a field */
    SHOW_DEREFS_AND_BORROWS, /* on a method's receiver and an operator's operands */
} ShownAdjustments;

RrNode *sage_expr(Sage *sage, const Dump *hir, ShownAdjustments shown);
/* The placeholder for an expression. */
RrNode *sage_unsupported(Sage *sage, const char *what);
/* Names a parameter or a `let` after its pattern. If that is a binding, it gets the next index
 * among the function's locals. Any other pattern is named "_". */
RrNode *sage_declare(Sage *sage, RrNode *node, const Dump *pattern);

/* calls.c: each of these takes an expression without its adjustments */

RrNode *sage_path(Sage *sage, TypedExpr expr);
RrNode *sage_call(Sage *sage, TypedExpr expr);
RrNode *sage_method_call(Sage *sage, TypedExpr expr);
RrNode *sage_binary(Sage *sage, TypedExpr expr);
RrNode *sage_struct_literal(Sage *sage, TypedExpr expr);
