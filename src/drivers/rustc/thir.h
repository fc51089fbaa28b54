/* An index of the thir-flat dump: every body with its types, adjustments and resolved callees.
 * A body is a set of flat lists, whose elements refer to each other by position, as `e0` does here:
 *
 *     Thir {
 *         arms: […], blocks: […], stmts: […], params: […],
 *         exprs: [
 *             Expr { kind: Literal { … }, ty: u8, span: … },
 *             Expr { kind: Scope { hir_id: HirId(…), value: e0 }, ty: u8, span: … },
 *         ],
 *     }
 *
 * The HirIds link it to the HIR dump. */
#pragma once

#include "ty.h"

typedef struct {
    const Dump *node;   /* the `Thir { … }` */
    const Dump **exprs; /* its Exprs, by position */
    guint expr_count;
} ThirBody;

/* A node, with the body whose expressions it refers to by number. */
typedef struct {
    const ThirBody *body;
    const Dump *node;
} ThirNode;

typedef struct Thir Thir;

Thir *thir_index(VfArena *arena, const Dump *dump);
void thir_free(Thir *thir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Thir, thir_free)

/* The THIR node with the same HirId as a HIR node: an expression's Scope, a `let`, an Arm or a
 * Param. Both fields are NULL if there is none. */
ThirNode thir_find(const Thir *thir, const Dump *hir_node);

/* The Expr that a value such as `e12` or `Some(e12)` refers to, or NULL. */
const Dump *thir_expr(const ThirBody *body, const Dump *reference);

/* The HirId of a Scope, a `let`, an Arm or a Param. */
gpointer thir_hir_id(const Dump *node);

/* Reads the type that `node` spells. Never NULL. */
const Ty *thir_type(Thir *thir, const Dump *node);
