/* Blocks, statements and control flow. `while`, `for`, `?` and `.await` are put together again from
 * what HIR lowers them to. */
#include "lowering.h"

static RrNode *lower_scrutinee(const Lowering *l, const Dump *hir, bool is_mutated)
{
    TypedExpr site = typed_expr_of(l, hir);
    site.is_mutated = is_mutated;
    return lower_typed_expr(l, site);
}

static RrNode *lower_block(const Lowering *l, const Dump *block, RrNode *ty);

static RrNode *lower_let(const Lowering *l, const Dump *let)
{
    const Dump *init = dump_some(dump_get(let, "init")),
               *otherwise = dump_some(dump_get(let, "els"));
    RrNode *value = init ? lower_scrutinee(l, init, binds_by_ref_mut(dump_get(let, "pat"))) : NULL;
    RrNode *pattern = lower_pattern_of(l, let);
    bool is_plain = is_plain_binding(pattern) && !otherwise;
    const Dump *typed = dump_get(thir_find(l->program->thir, let).node, "pattern");
    RrNode *node = NODE(l, is_plain ? RR_LET : RR_LET_PATTERN, {RR_F_INIT, value},
                        {RR_F_TY, lower_type_of(l, typed)});
    if (otherwise)
        rr_set(node, RR_F_ELSE, lower_block(l, otherwise, rr_primitive(l->arena, "!")));
    if (!is_plain)
        return rr_set(node, RR_F_PATTERN, pattern);
    rr_set_number(node, RR_F_MUTABLE, rr_get_number(pattern, RR_F_MUTABLE));
    return rr_set_local(node, rr_get_text(pattern, RR_F_NAME), pattern->handle);
}

/* NULL for an item that prints nothing. */
static RrNode *lower_statement(const Lowering *l, const Dump *kind)
{
    const Dump *content = dump_at(kind, 0);
    if (dump_is(kind, "Let"))
        return lower_let(l, content);
    if (!dump_is(kind, "Item")) {
        RrNode *expr = lower_expr(l, content);
        RrNode *node = set_span(l, NODE(l, RR_EXPR_STMT, {RR_F_VALUE, expr}), content);
        return inherit_span(node, expr);
    }
    const HirDef *def =
        hir_def(l->hir, def_id_local_index(dump_text(dump_get(content, "owner_id"))));
    RrNode *item = def ? lower_item(l, def) : placeholder(l, "item that HIR lacks");
    return item ? NODE(l, RR_ITEM_STMT, {RR_F_VALUE, item}) : NULL;
}

static RrNode *lower_block(const Lowering *l, const Dump *block, RrNode *ty)
{
    RrNode *node = NODE(l, RR_BLOCK, {RR_F_TY, ty});
    rr_set_number(node, RR_F_UNSAFE, dump_is(dump_get(block, "rules"), "UnsafeBlock"));
    DUMP_EACH (stmt, dump_get(block, "stmts")) {
        RrNode *statement = lower_statement(l, dump_get(stmt, "kind"));
        if (statement)
            rr_push(l->arena, node, RR_F_STMTS, set_span(l, statement, stmt));
    }
    const Dump *tail = dump_some(dump_get(block, "expr"));
    return set_span(l, rr_set(node, RR_F_TAIL, tail ? lower_expr(l, tail) : NULL), block);
}

/* The scope inside a loop or a labelled block. `target` is its storage. */
static Lowering inside(const Lowering *l, const Dump *hir, JumpTarget *target)
{
    *target = (JumpTarget){hir_id_key(dump_get(hir, "hir_id")), l->targets};
    Lowering inner = *l;
    inner.targets = target;
    return inner;
}

RrNode *lower_block_expr(const Lowering *l, TypedExpr site)
{
    const Dump *block = dump_path(site.hir, "kind.0");
    RrNode *ty = lower_type_of(l, site.thir);
    if (!dump_is(block, "Block"))
        return placeholder(l, "block that the compiler made");
    if (!dump_some(dump_path(site.hir, "kind.1")))
        return lower_block(l, block, ty);
    JumpTarget target;
    Lowering inner = inside(l, block, &target);
    return rr_set_number(lower_block(&inner, block, ty), RR_F_LABELED, true);
}

RrNode *lower_const_block(const Lowering *l, TypedExpr site)
{
    RrNode *block = lower_body(l, dump_path(site.hir, "kind.0"));
    if (!block || block->kind != RR_BLOCK)
        return placeholder(l, "const block with an adjustment");
    return rr_set_number(block, RR_F_CONST, true);
}

RrNode *lower_if(const Lowering *l, TypedExpr site)
{
    TypedExpr otherwise = operand_of(site, "else_opt");
    return NODE(l, RR_IF, {RR_F_COND, lower_typed_expr(l, operand_of(site, "cond"))},
                {RR_F_THEN, lower_typed_expr(l, operand_of(site, "then"))},
                {RR_F_ELSE, otherwise.thir ? lower_typed_expr(l, otherwise) : NULL},
                {RR_F_TY, lower_type_of(l, site.thir)});
}

RrNode *lower_let_condition(const Lowering *l, TypedExpr site)
{
    const Dump *let = dump_path(site.hir, "kind.0"), *pattern = dump_get(let, "pat");
    return NODE(l, RR_LET_COND,
                {RR_F_PATTERN, lower_pattern(l, pattern, dump_get(site.kind, "pat"))},
                {RR_F_EXPR, lower_scrutinee(l, dump_get(let, "init"), binds_by_ref_mut(pattern))});
}

/* The x of `match f(x) { … }`. */
static RrNode *lower_desugared_operand(const Lowering *l, const Dump *match)
{
    return lower_expr(l, dump_path(match, "0.kind.1.0"));
}

/* match into_iter(ITER) { it => loop { match next(&mut it) { None => break, Some(PAT) => BODY } } }
 */
static RrNode *lower_for(const Lowering *l, const Dump *match)
{
    const Dump *loop = dump_path(match, "1.0.body");
    const Dump *arm = dump_path(loop, "kind.0.stmts.0.kind.0.kind.1.1");
    const Dump *typed = dump_get(thir_find(l->program->thir, arm).node, "pattern");
    RrNode *pattern = lower_pattern(l, dump_path(arm, "pat.kind.1.0.pat"),
                                    dump_path(typed, "kind.subpatterns.0.pattern"));
    JumpTarget target;
    Lowering inner = inside(l, loop, &target);
    return NODE(l, RR_FOR, {RR_F_PATTERN, pattern}, {RR_F_ITER, lower_desugared_operand(l, match)},
                {RR_F_BODY, lower_expr(&inner, dump_get(arm, "body"))});
}

static RrNode *lower_arm(const Lowering *l, const Dump *arm)
{
    const Dump *guard = dump_some(dump_get(arm, "guard"));
    return NODE(l, RR_ARM, {RR_F_PATTERN, lower_pattern_of(l, arm)},
                {RR_F_GUARD, guard ? lower_expr(l, guard) : NULL},
                {RR_F_BODY, lower_expr(l, dump_get(arm, "body"))});
}

RrNode *lower_match(const Lowering *l, TypedExpr site)
{
    const Dump *match = dump_get(site.hir, "kind"), *source = dump_at(match, 2);
    if (dump_is(source, "ForLoopDesugar"))
        return lower_for(l, match);
    RrNode *ty = lower_type_of(l, site.thir);
    if (dump_is(source, "TryDesugar") || dump_is(source, "AwaitDesugar"))
        return NODE(l, dump_is(source, "TryDesugar") ? RR_TRY : RR_AWAIT,
                    {RR_F_EXPR, lower_desugared_operand(l, match)}, {RR_F_TY, ty});
    if (!dump_is(source, "Normal"))
        return placeholder(l, "match from %s", dump_text(source));
    RrNode *node = NODE(l, RR_MATCH, {RR_F_TY, ty});
    bool is_mutated = false;
    DUMP_EACH (arm, dump_at(match, 1)) {
        is_mutated |= binds_by_ref_mut(dump_get(arm, "pat"));
        rr_push(l->arena, node, RR_F_ARMS, set_span(l, lower_arm(l, arm), arm));
    }
    return rr_set(node, RR_F_EXPR, lower_scrutinee(l, dump_at(match, 0), is_mutated));
}

/* `while` is `loop { if COND BODY else { break } }`. */
RrNode *lower_loop(const Lowering *l, TypedExpr site)
{
    const Dump *loop = dump_get(site.hir, "kind"), *test = dump_path(loop, "0.expr.0.kind");
    JumpTarget target;
    Lowering inner = inside(l, site.hir, &target);
    if (dump_is(dump_at(loop, 2), "While"))
        return NODE(l, RR_WHILE, {RR_F_COND, lower_expr(&inner, dump_at(test, 0))},
                    {RR_F_BODY, lower_expr(&inner, dump_at(test, 1))});
    RrNode *body_ty = lower_type_of(l, operand_of(site, "body").thir);
    return NODE(l, RR_LOOP, {RR_F_BODY, lower_block(&inner, dump_at(loop, 0), body_ty)},
                {RR_F_TY, lower_type_of(l, site.thir)});
}

RrNode *lower_jump(const Lowering *l, TypedExpr site)
{
    gpointer id = hir_id_key(dump_path(site.hir, "kind.0.target_id"));
    const JumpTarget *target = l->targets;
    int depth = 0;
    for (; target && target->id != id; target = target->outer)
        depth++;
    if (!target)
        return placeholder(l, "jump to a loop that is not shown");
    RrNode *node = rr_node(l->arena, dump_is(site.kind, "Break") ? RR_BREAK : RR_CONTINUE);
    TypedExpr value = operand_of(site, "value");
    if (value.thir)
        rr_set(node, RR_F_VALUE, lower_typed_expr(l, value));
    return rr_set_number(node, RR_F_DEPTH, depth);
}
