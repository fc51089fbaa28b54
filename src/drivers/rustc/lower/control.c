/* Control flow. `while`, `for`, `?` and `.await` are recovered from their desugarings in HIR. */
#include "lowering.h"

Lowering enter_jump_target(const Lowering *l, const Dump *hir, JumpTarget *storage)
{
    *storage = (JumpTarget){.hir_id = hir_id_key(dump_get(hir, "hir_id")), .outer = l->jump_target};

    Lowering inner = *l;
    inner.jump_target = storage;
    return inner;
}

RrNode *lower_scrutinee(const Lowering *l, const Dump *hir, bool is_mutated)
{
    TypedExpr scrutinee = typed_expr_of(l, hir);
    scrutinee.is_mutated = is_mutated;
    return lower_typed_expr(l, scrutinee);
}

RrNode *lower_if(const Lowering *l, TypedExpr expr)
{
    RrNode *node = rr_node(l->arena, RR_IF);
    rr_set(node, RR_F_COND, lower_operand(l, expr, "cond"));
    rr_set(node, RR_F_THEN, lower_operand(l, expr, "then"));
    rr_set(node, RR_F_ELSE, lower_optional_operand(l, expr, "else_opt"));
    return rr_set(node, RR_F_TY, lower_type_of(l, expr.thir));
}

/* The `let PATTERN = INIT` of an `if let` or a `while let`. */
RrNode *lower_let_condition(const Lowering *l, TypedExpr expr)
{
    const Dump *let = dump_path(expr.hir, "kind.0");
    const Dump *hir_pattern = dump_get(let, "pat");

    RrNode *pattern = lower_pattern(l, hir_pattern, dump_get(expr.kind, "pat"));
    RrNode *init = lower_scrutinee(l, dump_get(let, "init"), binds_by_ref_mut(hir_pattern));
    return NODE(l, RR_LET_COND, {RR_F_PATTERN, pattern}, {RR_F_EXPR, init});
}

/* The X of a desugaring that starts with `match function(X)`. */
static RrNode *lower_desugared_operand(const Lowering *l, const Dump *match)
{
    const Dump *call = dump_at(match, 0);
    return lower_expr(l, dump_path(call, "kind.1.0"));
}

/* `for PATTERN in ITER BODY` is
 *
 *     match into_iter(ITER) {
 *         mut iter => loop {
 *             match next(&mut iter) { None => break, Some(PATTERN) => BODY }
 *         }
 *     }
 */
static RrNode *lower_for(const Lowering *l, const Dump *match)
{
    const Dump *loop = dump_path(match, "1.0.body");
    const Dump *inner_match = dump_path(loop, "kind.0.stmts.0.kind.0.kind");
    const Dump *some_arm = dump_path(inner_match, "1.1");
    const Dump *hir_some = dump_get(some_arm, "pat");
    const Dump *thir_some = dump_get(thir_find(l->program->thir, some_arm).node, "pattern");

    RrNode *pattern = lower_pattern(l, dump_path(hir_some, "kind.1.0.pat"),
                                    dump_path(thir_some, "kind.subpatterns.0.pattern"));
    RrNode *iter = lower_desugared_operand(l, match);

    JumpTarget target;
    Lowering in_loop = enter_jump_target(l, loop, &target);
    RrNode *body = lower_expr(&in_loop, dump_get(some_arm, "body"));
    return NODE(l, RR_FOR, {RR_F_PATTERN, pattern}, {RR_F_ITER, iter}, {RR_F_BODY, body});
}

static RrNode *lower_arm(const Lowering *l, const Dump *arm)
{
    RrNode *node = rr_node(l->arena, RR_ARM);
    rr_set(node, RR_F_PATTERN, lower_pattern_of(l, arm));
    rr_set(node, RR_F_GUARD, lower_optional_expr(l, dump_some(dump_get(arm, "guard"))));
    rr_set(node, RR_F_BODY, lower_expr(l, dump_get(arm, "body")));
    return set_span(l, node, arm);
}

static RrNode *lower_plain_match(const Lowering *l, const Dump *match, RrNode *ty)
{
    RrNode *node = NODE(l, RR_MATCH, {RR_F_TY, ty});

    bool is_mutated = false;
    DUMP_EACH (arm, dump_at(match, 1)) {
        if (binds_by_ref_mut(dump_get(arm, "pat")))
            is_mutated = true;
        rr_push(l->arena, node, RR_F_ARMS, lower_arm(l, arm));
    }

    return rr_set(node, RR_F_EXPR, lower_scrutinee(l, dump_at(match, 0), is_mutated));
}

/* In HIR it is Match(scrutinee, arms, source), where the source names the desugaring. */
RrNode *lower_match(const Lowering *l, TypedExpr expr)
{
    const Dump *match = dump_get(expr.hir, "kind");
    const Dump *source = dump_at(match, 2);
    if (dump_is(source, "ForLoopDesugar"))
        return lower_for(l, match);

    RrNode *ty = lower_type_of(l, expr.thir);
    if (dump_is(source, "Normal") || dump_is(source, "Postfix"))
        return lower_plain_match(l, match, ty);
    /* `X?` is `match branch(X) { … }`. */
    if (dump_is(source, "TryDesugar"))
        return NODE(l, RR_TRY, {RR_F_EXPR, lower_desugared_operand(l, match)}, {RR_F_TY, ty});
    /* `X.await` is `match into_future(X) { … }`. */
    if (dump_is(source, "AwaitDesugar"))
        return NODE(l, RR_AWAIT, {RR_F_EXPR, lower_desugared_operand(l, match)}, {RR_F_TY, ty});
    return placeholder(l, "match from %s", dump_text(source));
}

/* `while COND BODY` is `loop { if COND BODY else { break } }`. */
static RrNode *lower_while(const Lowering *in_loop, const Dump *loop_block)
{
    const Dump *if_kind = dump_path(loop_block, "expr.0.kind");
    RrNode *cond = lower_expr(in_loop, dump_at(if_kind, 0));
    RrNode *body = lower_expr(in_loop, dump_at(if_kind, 1));
    return NODE(in_loop, RR_WHILE, {RR_F_COND, cond}, {RR_F_BODY, body});
}

/* In HIR it is Loop(block, label, source, span). */
RrNode *lower_loop(const Lowering *l, TypedExpr expr)
{
    const Dump *block = dump_path(expr.hir, "kind.0");
    const Dump *source = dump_path(expr.hir, "kind.2");

    JumpTarget target;
    Lowering in_loop = enter_jump_target(l, expr.hir, &target);
    if (dump_is(source, "While"))
        return lower_while(&in_loop, block);

    RrNode *body_ty = lower_type_of(l, operand_of(expr, "body").thir);
    RrNode *body = lower_block(&in_loop, block, body_ty);
    return NODE(l, RR_LOOP, {RR_F_BODY, body}, {RR_F_TY, lower_type_of(l, expr.thir)});
}

/* How many loops and labelled blocks a jump passes over to reach its target, or -1. */
static int depth_of_target(const Lowering *l, gpointer hir_id)
{
    int depth = 0;
    for (const JumpTarget *target = l->jump_target; target; target = target->outer) {
        if (target->hir_id == hir_id)
            return depth;
        depth++;
    }
    return -1;
}

RrNode *lower_jump(const Lowering *l, TypedExpr expr)
{
    int depth = depth_of_target(l, hir_id_key(dump_path(expr.hir, "kind.0.target_id")));
    if (depth < 0)
        return placeholder(l, "jump to a loop that is not shown");

    RrNode *node = NULL;
    if (dump_is(expr.kind, "Break"))
        node = NODE(l, RR_BREAK, {RR_F_VALUE, lower_optional_operand(l, expr, "value")});
    else
        node = rr_node(l->arena, RR_CONTINUE);
    return rr_set_number(node, RR_F_DEPTH, depth);
}
