/* Operators and overloaded calls, which are calls of a trait's method in the model. */
#include "library/library.h"
#include "output/writer.h"

Type *reference_to(Writer *w, Type *type, Access access)
{
    guint32 flags = access == ACCESS_MUTABLE ? F_MUTABLE : 0;
    return type_around(w->session, TY_REF, flags, type);
}

static RrNode *write_trait_call(Writer *w, const Def *method, VfList args, RrNode *receiver,
                                Type *result)
{
    if (!method)
        return placeholder(w, "operator without the library");

    RrNode *call = rr_node(w->arena, RR_CALL);
    set_target(w, call, method, args);
    rr_push(w->arena, call, RR_F_ARGS, receiver);
    set_type(w, call, result);
    return call;
}

RrNode *write_lang_call(Writer *w, const char *name, VfList args, RrNode *receiver, Type *result)
{
    const Def *trait = library_lang_item(w->session, name);
    const Def *method = NULL;
    if (trait)
        method = crate_member(w->program->crate, trait, intern(w->session, name), NS_VALUE);
    return write_trait_call(w, method, args, receiver, result);
}

static void push_right_operand(Writer *w, RrNode *call, const Node *expr)
{
    if (expr->rhs && call->kind == RR_CALL)
        rr_push(w->arena, call, RR_F_ARGS, write_expr(w, expr->rhs));
}

RrNode *write_operator(Writer *w, Node *expr)
{
    const Typed *method = find_typed(w->session, expr);
    RrNode *left = write_expr(w, expr->lhs);
    RrNode *call = write_trait_call(w, method->target, method->args, left, method->type);
    push_right_operand(w, call, expr);
    return call;
}

RrNode *write_overloaded_call(Writer *w, Node *call)
{
    const Typed *method = find_typed(w->session, call);
    RrNode *callee = write_expr(w, call->callee);
    RrNode *out = write_trait_call(w, method->target, method->args, callee, method->type);

    RrNode *arguments = write_typed(w, RR_TUPLE_LIT, method->args.at[1]);
    push_exprs(w, arguments, RR_F_ELEMENTS, call->list);
    rr_push(w->arena, out, RR_F_ARGS, arguments);
    return out;
}

/* `*a` or `a[i]`, through the method that type checking chose. */
static RrNode *write_overloaded_place(Writer *w, Node *expr)
{
    const Typed *method = find_typed(w->session, expr);
    Access access = ACCESS_SHARED;
    if (g_str_has_suffix(method->target->name, "_mut"))
        access = ACCESS_MUTABLE;

    RrNode *base = write_expr(w, expr->lhs);
    Type *reference = reference_to(w, method->type, access);
    RrNode *call = write_trait_call(w, method->target, method->args, base, reference);
    push_right_operand(w, call, expr);
    return write_unary(w, RR_DEREF, call, method->type);
}

RrNode *write_deref(Writer *w, Node *expr, Access access)
{
    if (find_typed(w->session, expr)->target)
        return write_overloaded_place(w, expr);

    /* To write through a raw pointer is only to read the pointer. */
    if (node_type(w, without_parentheses(expr->operand))->kind == TY_POINTER)
        access = ACCESS_SHARED;
    return write_unary(w, RR_DEREF, write_place(w, expr->operand, access), node_type(w, expr));
}

/* The model spells built-in indexing as a call too. */
RrNode *write_index(Writer *w, Node *expr, Access access)
{
    const Typed *index = find_typed(w->session, expr);
    if (!index->args.len)
        return placeholder(w, "indexing that has an error");
    if (index->target)
        return write_overloaded_place(w, expr);

    const char *method = access == ACCESS_MUTABLE ? "index_mut" : "index";
    RrNode *base = write_borrowed(w, expr->lhs, index->args.at[0], access);
    Type *reference = reference_to(w, index->type, access);
    RrNode *call = write_lang_call(w, method, index->args, base, reference);
    push_right_operand(w, call, expr);
    return write_unary(w, RR_DEREF, call, index->type);
}
