/* Range expressions, which are recovered from their desugaring:
 *
 *     a..b      Range { start: a, end: b }     and likewise `a..`, `..b`, `..=b` and `..`
 *     a..=b     RangeInclusive::new(a, b)
 */
#include "lowering.h"

#include <string.h>

bool is_range(const Lowering *l, const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    if (!dump_is(kind, "Struct") && !dump_is(kind, "Call"))
        return false;

    /* Older releases name the struct by its lang item, which no program can write. */
    const Dump *qpath = hir_qpath(hir);
    if (dump_is(qpath, "LangItem"))
        return g_str_has_prefix(dump_text(qpath->first), "Range");
    if (!dump_is(qpath, "Resolved"))
        return false;

    const Dump *path = dump_at(qpath, 1);
    const char *def_id = dump_text(dump_path(path, "res.1"));
    if (!strstr(def_id, "]::ops::range::"))
        return false;

    /* The program may have written `Range { … }` itself. In a desugaring, the path has the span of
     * the whole expression. */
    if (same_place(hir, path))
        return true;

    /* Parentheses widen the expression's span. Then the sign of a desugaring is a syntax context
     * that no macro made. */
    Span path_span = span_read(dump_get(path, "span"));
    return path_span.context > 0 && !program_expansion(l->program, path);
}

RrNode *lower_range_struct(const Lowering *l, TypedExpr expr)
{
    const Ty *ty = type_of(l, expr.thir);
    RrNode *node = NODE(l, RR_RANGE, {RR_F_TY, lower_ty(l, ty)});

    DUMP_EACH (field, dump_path(expr.hir, "kind.1")) {
        const char *name = ident_name(l->arena, dump_get(field, "ident"));
        RrField endpoint = g_str_equal(name, "start") ? RR_F_START : RR_F_END;
        rr_set(node, endpoint, lower_expr(l, dump_get(field, "expr")));
    }

    bool is_inclusive = ty->name && g_str_has_suffix(ty->name, "Inclusive");
    return rr_set_number(node, RR_F_INCLUSIVE, is_inclusive);
}

RrNode *lower_range_call(const Lowering *l, TypedExpr expr)
{
    RrNode *node = rr_node(l->arena, RR_RANGE);
    rr_set(node, RR_F_START, lower_operand(l, expr, "args.0"));
    rr_set(node, RR_F_END, lower_operand(l, expr, "args.1"));
    rr_set_number(node, RR_F_INCLUSIVE, true);
    return rr_set(node, RR_F_TY, lower_type_of(l, expr.thir));
}
