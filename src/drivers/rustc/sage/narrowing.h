/* What the parts of --sage share. Sage's format is a subset of the model's shapes, so we build the
 * model's nodes; but it shows reborrows, allocators and macro expansions that the model leaves out,
 * so we build them from the dumps. No function here returns NULL unless it says so. */
#pragma once

#include "../lower/lowering.h"

typedef struct {
    Lowering *l;
    VfArena *arena;
    const char *krate;   /* as Sage names the fixture */
    GHashTable *numbers; /* HirDef → its number + 1 */
    GHashTable *paths;   /* path → HirDef */
    GHashTable *locals;  /* HirId → index, in the function at hand */
    GPtrArray *gaps;     /* what the placeholders stand for */
    guint written_types; /* how many the field at hand has expanded to */
} Sage;

/* defs.c */

/* Records why the output is partial. `what` is not copied. */
void sage_note_gap(Sage *sage, const char *what);
RrNode *sage_unknown_def(Sage *sage, const char *what);
RrNode *sage_def(Sage *sage, Definition definition);
/* By its path, even if it has a number. */
RrNode *sage_def_by_path(Sage *sage, Definition definition);
RrNode *sage_def_from_model(Sage *sage, const RrNode *def);

/* types.c */

RrNode *sage_gap_type(Sage *sage, const char *what);
RrNode *sage_unknown_type(Sage *sage);
/* A parameter stands for its element of `args`, which may be NULL. */
RrNode *sage_type(Sage *sage, const Ty *ty, const VfList *args);
RrNode *sage_type_of(Sage *sage, const Dump *thir_node);
/* The types from `start` up to `end`, less the consts. */
VfList sage_type_args(Sage *sage, VfList types, guint start, guint end);

/* fields.c */

RrNode *sage_field_type(Sage *sage, const Dump *written);

/* defaults.c */

/* What a type or alias of the standard library comes to when it is given `count` type arguments,
 * which are its parameters 0, 1… NULL if that is not known. */
const Ty *sage_expand_library_type(Library *library, const char *path, guint count);

/* items.c */

RrNode *sage_root(Sage *sage);

/* exprs.c */

/* Which adjustments Sage shows, besides `never_to_any`. */
typedef enum {
    SHOWS_NONE,
    SHOWS_DEREFS,
    SHOWS_BORROWS, /* and derefs */
} Shows;

RrNode *sage_expr(Sage *sage, const Dump *hir, Shows shows);
RrNode *sage_unsupported(Sage *sage, const char *what);
/* Names a parameter or a `let` for its pattern, and counts it if that is one binding. */
RrNode *sage_declare(Sage *sage, RrNode *node, const Dump *pattern);

/* calls.c: each takes a site without its adjustments */

RrNode *sage_path(Sage *sage, TypedExpr site);
RrNode *sage_call(Sage *sage, TypedExpr site);
RrNode *sage_method_call(Sage *sage, TypedExpr site);
RrNode *sage_binary(Sage *sage, TypedExpr site);
RrNode *sage_struct_literal(Sage *sage, TypedExpr site);
