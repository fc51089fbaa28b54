/* Moves about in THIR while keeping track of the HIR node. THIR is a flat list of expressions that
 * refer to each other by number. Each expression of HIR becomes a Scope, which has its HirId:
 *
 *     Scope { value: e2 }  →  adjustments, outermost first  →  the expression itself
 */
#include "lowering.h"

TypedExpr typed_expr_of(const Lowering *l, const Dump *hir)
{
    ThirNode scope = thir_find(l->program->thir, hir);
    return (TypedExpr){
        .body = scope.body,
        .thir = scope.node,
        .kind = dump_get(scope.node, "kind"),
        .hir = hir,
    };
}

TypedExpr typed_expr_at(TypedExpr parent, const Dump *reference)
{
    const Dump *thir = thir_expr(parent.body, reference);
    return (TypedExpr){
        .body = parent.body,
        .thir = thir,
        .kind = dump_get(thir, "kind"),
        .hir = parent.hir,
    };
}

TypedExpr operand_of(TypedExpr parent, const char *path)
{
    return typed_expr_at(parent, dump_path(parent.kind, path));
}

TypedExpr peel_scopes(const Lowering *l, TypedExpr expr)
{
    while (dump_is(expr.kind, "Scope")) {
        TypedExpr value = operand_of(expr, "value");
        value.hir = hir_node(l->hir, thir_hir_id(expr.kind));
        value.is_mutated = expr.is_mutated;
        expr = value;
    }
    return expr;
}
