/* Operators, as calls of their traits' methods. */
#include "traits/operators.h"
#include "output/writer.h"

static RrNode *trait_def(Writer *w, const Operator *op, const char *suffix)
{
    RrNode *def =
        rr_add_segment(w->arena, rr_external(w->arena, "core"), "mod", op->module ? "ops" : "cmp");
    if (op->module)
        rr_add_segment(w->arena, def, "mod", op->module);
    return rr_add_segment(w->arena, def, "trait",
                          vf_arena_printf(w->arena, "%s%s", op->trait, suffix));
}

/* The suffixes turn `Add::add` into `AddAssign::add_assign`, and so on. */
static RrNode *trait_call(Writer *w, const Node *expr, const char *trait_suffix,
                          const char *method_suffix)
{
    const Operator *op = operator_of(expr);
    VfList args = expr->typed->args;
    const char *method = vf_arena_printf(w->arena, "%s%s", op->method, method_suffix);
    RrNode *dispatch =
        rr_set(rr_node(w->arena, RR_STATIC_TRAIT), RR_F_SELF_TY, write_type(w, args.at[0]));
    rr_set(dispatch, RR_F_TRAIT_TARGET, trait_def(w, op, trait_suffix));
    push_types(w, dispatch, RR_F_TRAIT_TYPE_ARGS, args, 1, args.len);
    RrNode *call = rr_set(rr_node(w->arena, RR_CALL), RR_F_DISPATCH, dispatch);
    push_types(w, call, RR_F_OWNER_TYPE_ARGS, args, 0, args.len);
    return rr_set(call, RR_F_TARGET,
                  rr_add_segment(w->arena, trait_def(w, op, trait_suffix), "fn", method));
}

static RrNode *write_index(Writer *w, Node *expr, bool mutably)
{
    const Typed *result = expr->typed;
    RrNode *call = trait_call(w, expr, mutably ? "Mut" : "", mutably ? "_mut" : "");
    rr_push(w->arena, call, RR_F_ARGS, write_borrowed(w, expr->lhs, result->args.at[0], mutably));
    rr_push(w->arena, call, RR_F_ARGS, write_expr(w, expr->rhs));
    with_type(w, call, type_around(w->session, TY_REF, mutably ? F_MUTABLE : 0, result->type));
    return wrapped(w, RR_DEREF, call, result->type);
}

RrNode *write_operator(Writer *w, Node *expr, bool mutably)
{
    VfList args = expr->typed->args;
    if (expr->kind == N_INDEX)
        return write_index(w, expr, mutably);
    bool assigns = expr->kind == N_COMPOUND_ASSIGN,
         compares = operator_of(expr)->class == OP_COMPARISON;
    RrNode *call = trait_call(w, expr, assigns ? "Assign" : "", assigns ? "_assign" : "");
    rr_push(w->arena, call, RR_F_ARGS,
            assigns || compares ? write_borrowed(w, expr->lhs, args.at[0], assigns)
                                : write_expr(w, expr->lhs));
    if (expr->rhs)
        rr_push(w->arena, call, RR_F_ARGS,
                compares ? write_borrowed(w, expr->rhs, args.at[1], false)
                         : write_expr(w, expr->rhs));
    return with_type(w, call, expr->typed->type);
}
