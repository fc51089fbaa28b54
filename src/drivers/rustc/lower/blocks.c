/* Blocks and their statements. */
#include "lowering.h"

static RrNode *lower_let(const Lowering *l, const Dump *let)
{
    const Dump *hir_init = dump_some(dump_get(let, "init"));
    const Dump *else_block = dump_some(dump_get(let, "els"));
    const Dump *thir_pattern = dump_get(thir_find(l->program->thir, let).node, "pattern");

    RrNode *init = NULL;
    if (hir_init)
        init = lower_scrutinee(l, hir_init, binds_by_ref_mut(dump_get(let, "pat")));
    RrNode *pattern = lower_pattern_of(l, let);
    RrNode *ty = lower_type_of(l, thir_pattern);

    if (is_plain_binding(pattern) && !else_block) {
        RrNode *node = NODE(l, RR_LET, {RR_F_TY, ty}, {RR_F_INIT, init});
        return declare_plain_binding(node, pattern);
    }

    RrNode *node =
        NODE(l, RR_LET_PATTERN, {RR_F_PATTERN, pattern}, {RR_F_TY, ty}, {RR_F_INIT, init});
    if (else_block)
        rr_set(node, RR_F_ELSE, lower_block(l, else_block, rr_primitive(l->arena, "!")));
    return node;
}

/* NULL for an item that prints nothing. */
static RrNode *lower_item_statement(const Lowering *l, const Dump *item_id)
{
    int index = def_id_local_index(dump_text(dump_get(item_id, "owner_id")));
    const HirDef *def = hir_def(l->hir, index);

    RrNode *item = def ? lower_item(l, def) : placeholder(l, "item that HIR lacks");
    if (!item)
        return NULL;
    return NODE(l, RR_ITEM_STMT, {RR_F_VALUE, item});
}

static RrNode *lower_expr_statement(const Lowering *l, const Dump *hir)
{
    RrNode *expr = lower_expr(l, hir);
    RrNode *node = NODE(l, RR_EXPR_STMT, {RR_F_VALUE, expr});
    set_span(l, node, hir);
    return inherit_span(node, expr);
}

/* `kind` is Let(let), Item(id), Expr(expr) or Semi(expr). NULL if the statement prints nothing. */
static RrNode *lower_statement(const Lowering *l, const Dump *kind)
{
    const Dump *content = dump_at(kind, 0);
    if (dump_is(kind, "Let"))
        return lower_let(l, content);
    if (dump_is(kind, "Item"))
        return lower_item_statement(l, content);
    return lower_expr_statement(l, content);
}

RrNode *lower_block(const Lowering *l, const Dump *block, RrNode *ty)
{
    RrNode *node = NODE(l, RR_BLOCK, {RR_F_TY, ty});
    rr_set_number(node, RR_F_UNSAFE, dump_is(dump_get(block, "rules"), "UnsafeBlock"));

    DUMP_EACH (stmt, dump_get(block, "stmts")) {
        RrNode *statement = lower_statement(l, dump_get(stmt, "kind"));
        if (statement)
            rr_push(l->arena, node, RR_F_STMTS, set_span(l, statement, stmt));
    }

    const Dump *tail = dump_some(dump_get(block, "expr"));
    rr_set(node, RR_F_TAIL, lower_optional_expr(l, tail));
    return set_span(l, node, block);
}

/* In HIR, `'a: { … }` is Block(block, Some(label)). */
RrNode *lower_block_expr(const Lowering *l, TypedExpr expr)
{
    const Dump *block = dump_path(expr.hir, "kind.0");
    const Dump *label = dump_some(dump_path(expr.hir, "kind.1"));
    RrNode *ty = lower_type_of(l, expr.thir);
    if (!dump_is(block, "Block"))
        return placeholder(l, "block that the compiler made");
    if (!label)
        return lower_block(l, block, ty);

    JumpTarget target;
    Lowering in_block = enter_jump_target(l, block, &target);
    RrNode *node = lower_block(&in_block, block, ty);
    return rr_set_number(node, RR_F_LABELED, true);
}

/* `const { … }` has a Body of its own. */
RrNode *lower_const_block(const Lowering *l, TypedExpr expr)
{
    RrNode *block = lower_body(l, dump_path(expr.hir, "kind.0"));
    if (!block || block->kind != RR_BLOCK)
        return placeholder(l, "const block with an adjustment");
    return rr_set_number(block, RR_F_CONST, true);
}
