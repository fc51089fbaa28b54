/* Closures, `async` blocks, and what they capture. */
#include "output/writer.h"

static RrNode *write_projection(Writer *w, RrNode *base, const Type *owner, const Projection *step)
{
    if (step->kind == PROJECT_DEREF)
        return wrapped(w, RR_DEREF, base, step->type);
    if (owner->kind == TY_TUPLE)
        return rr_set_number(wrapped(w, RR_TUPLE_FIELD, base, step->type), RR_F_INDEX, step->index);
    RrNode *field =
        rr_set(rr_node(w->arena, RR_FIELD_REF), RR_F_OWNER, rr_def(w->arena, owner->def));
    return rr_set(wrapped(w, RR_FIELD, base, step->type), RR_F_FIELD,
                  rr_set_number(field, RR_F_INDEX, step->index));
}

static RrNode *write_capture(Writer *w, const Place *place)
{
    static const char *const modes[] = {
        [USE_REF] = "ref", [USE_REF_MUT] = "ref_mut", [USE_VALUE] = "value"};
    RrNode *out = rr_set_local(rr_node(w->arena, RR_LOCAL), place->variable->name, place->variable);
    Type *type = place->variable->type;
    EACH (Projection, step, place->projections) {
        out = write_projection(w, out, shallow_resolve(type), step);
        type = step->type;
    }
    return rr_set_text(rr_set(rr_node(w->arena, RR_CAPTURE), RR_F_PLACE, out), RR_F_MODE,
                       modes[place->mode]);
}

static RrNode *with_captures(Writer *w, RrNode *out, const Node *expr)
{
    EACH (Place, place, find_typed(w->session, expr)->captures)
        rr_push(w->arena, out, RR_F_CAPTURES, write_capture(w, place));
    return rr_set_number(out, RR_F_MOVE, expr->flags & F_MOVE);
}

static RrNode *write_parameter(Writer *w, Node *pattern, Type *type)
{
    RrNode *out = with_type(w, rr_set_text(rr_node(w->arena, RR_PARAM), RR_F_NAME, "_"), type);
    if (!is_plain_binding(pattern))
        return pattern->kind == N_PAT_WILD ? out
                                           : rr_set(out, RR_F_PATTERN, write_pattern(w, pattern));
    rr_set_number(out, RR_F_MUTABLE, pattern->flags & F_MUTABLE);
    return rr_set_local(out, pattern->name.text, node_def(w->session, pattern));
}

RrNode *write_closure(Writer *w, const Node *expr)
{
    const Type *signature =
        type_arg(shallow_resolve(find_typed(w->session, expr)->type), CLOSURE_SIGNATURE);
    RrNode *out = with_captures(w, rr_node(w->arena, RR_CLOSURE), expr);
    for (guint i = 0; i < expr->list.len; i++)
        rr_push(w->arena, out, RR_F_PARAMS,
                write_parameter(w, ((Node *)expr->list.at[i])->pat, type_arg(signature, i)));
    rr_set(out, RR_F_RETURN_TY,
           write_type(w, closure_result(shallow_resolve(find_typed(w->session, expr)->type))));
    rr_set_number(out, RR_F_ASYNC, expr->flags & F_ASYNC);
    return rr_set(out, RR_F_BODY, write_expr(w, expr->body));
}

RrNode *write_async(Writer *w, const Node *expr, RrNode *block)
{
    Type *own = shallow_resolve(find_typed(w->session, expr)->args.at[0]),
         *output = shallow_resolve(find_typed(w->session, expr)->args.at[1]);
    with_type(w, block, own);
    if (own->kind == TY_NEVER && output->kind != TY_NEVER)
        block = wrapped(w, RR_NEVER_TO_ANY, block, output);
    return rr_set(with_captures(w, rr_node(w->arena, RR_ASYNC), expr), RR_F_BODY, block);
}
