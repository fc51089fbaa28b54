/* Closures, `async` blocks, and what they capture. */
#include "output/writer.h"

static RrNode *write_projection(Writer *w, RrNode *base, const Type *owner, const Projection *step)
{
    if (step->kind == PROJECT_DEREF)
        return write_unary(w, RR_DEREF, base, step->type);
    return write_field(w, base, owner->def, step->index, step->type);
}

static RrNode *write_captured_place(Writer *w, const Place *place)
{
    RrNode *out = rr_node(w->arena, RR_LOCAL);
    rr_set_local(out, place->variable->name, place->variable);

    Type *type = place->variable->type;
    EACH (Projection, step, place->projections) {
        out = write_projection(w, out, shallow_resolve(type), step);
        type = step->type;
    }
    return out;
}

static void push_captures(Writer *w, RrNode *out, const Node *expr)
{
    static const char *const modes[] = {
        [USE_REF] = "ref",
        [USE_REF_MUT] = "ref_mut",
        [USE_VALUE] = "value",
    };

    rr_set_number(out, RR_F_MOVE, expr->flags & F_MOVE);
    EACH (Place, place, find_typed(w->session, expr)->captures) {
        RrNode *capture = rr_node(w->arena, RR_CAPTURE);
        rr_set(capture, RR_F_PLACE, write_captured_place(w, place));
        rr_set_text(capture, RR_F_MODE, modes[place->mode]);
        rr_push(w->arena, out, RR_F_CAPTURES, capture);
    }
}

static RrNode *write_parameter(Writer *w, Node *pattern, Type *type)
{
    RrNode *out = write_typed(w, RR_PARAM, type);
    if (is_plain_binding(pattern)) {
        set_plain_binding(w, out, pattern);
        return out;
    }

    rr_set_text(out, RR_F_NAME, "_");
    if (pattern->kind != N_PAT_WILD)
        rr_set(out, RR_F_PATTERN, write_pattern(w, pattern));
    return out;
}

RrNode *write_closure(Writer *w, const Node *expr)
{
    const Type *closure = node_type(w, expr);
    const Type *signature = type_arg(closure, CLOSURE_SIGNATURE);

    RrNode *out = rr_node(w->arena, RR_CLOSURE);
    rr_set_number(out, RR_F_ASYNC, expr->flags & F_ASYNC);
    push_captures(w, out, expr);

    for (guint i = 0; i < expr->list.len; i++) {
        const Node *parameter = expr->list.at[i];
        RrNode *written = write_parameter(w, parameter->pat, type_arg(signature, i));
        rr_push(w->arena, out, RR_F_PARAMS, written);
    }

    rr_set(out, RR_F_RETURN_TY, write_type(w, closure_result(closure)));
    rr_set(out, RR_F_BODY, write_expr(w, expr->body));
    return out;
}

RrNode *write_async(Writer *w, const Node *expr, RrNode *block)
{
    VfList types = find_typed(w->session, expr)->args;
    Type *block_type = shallow_resolve(types.at[0]);
    Type *output = shallow_resolve(types.at[1]);

    set_type(w, block, block_type);
    if (block_type->kind == TY_NEVER && output->kind != TY_NEVER)
        block = write_unary(w, RR_NEVER_TO_ANY, block, output);

    RrNode *out = rr_node(w->arena, RR_ASYNC);
    push_captures(w, out, expr);
    rr_set(out, RR_F_BODY, block);
    return out;
}
