/* Patterns. */
#include "output/writer.h"

bool is_plain_binding(const Node *pattern)
{
    return pattern->kind == N_PAT_BINDING && !(pattern->flags & F_BY_REF) && !pattern->pat;
}

static RrNode *write_binding(Writer *w, const Node *pattern)
{
    guint32 mode = find_typed(w->session, pattern)->mode;
    RrNode *out = rr_set_local(rr_node(w->arena, RR_BINDING), pattern->name.text,
                               node_def(w->session, pattern));
    if (mode & F_BY_REF)
        rr_set_text(out, RR_F_BY_REF, mode & F_MUTABLE ? "ref_mut" : "ref");
    else
        rr_set_number(out, RR_F_MUTABLE, mode & F_MUTABLE);
    rr_set(out, RR_F_PATTERN, pattern->pat ? write_pattern(w, pattern->pat) : NULL);
    return with_type(w, out, node_def(w->session, pattern)->type);
}

static RrNode *write_const(Writer *w, const Typed *result)
{
    return with_type(w, set_target(w, rr_node(w->arena, RR_PATH), result->target, result->args),
                     result->type);
}

static RrNode *write_value(Writer *w, const Node *value)
{
    if (!value)
        return NULL;
    if (value->kind == N_NAME)
        return write_const(w, find_typed(w->session, value));
    return write_literal(w, value->kind == N_UNARY ? value->lhs : value, value->kind == N_UNARY);
}

static RrNode *write_fields(Writer *w, const Node *pattern)
{
    RrNode *out = rr_node(w->arena, pattern->kind == N_PAT_TUPLE ? RR_TUPLE_PAT : RR_STRUCT_PAT);
    if (pattern->kind != N_PAT_TUPLE)
        rr_set(out, RR_F_TARGET, rr_def(w->arena, find_typed(w->session, pattern)->target));
    EACH (Node, element, pattern->list) {
        if (element->kind == N_PAT_REST)
            continue;
        bool is_named = element->kind == N_PAT_FIELD;
        RrNode *field = rr_set(rr_node(w->arena, RR_FIELD_PAT), RR_F_PATTERN,
                               write_pattern(w, is_named ? element->pat : element));
        rr_set_text(field, RR_F_NAME,
                    is_named ? element->name.text
                             : integer_text(w->session, find_typed(w->session, element)->position));
        rr_push(w->arena, out, RR_F_FIELDS, field);
    }
    return with_type(w, out, find_typed(w->session, pattern)->type);
}

static RrNode *through_reference(Writer *w, RrNode *inner, Type *reference)
{
    return with_type(w, rr_set(rr_node(w->arena, RR_DEREF_PAT), RR_F_PATTERN, inner), reference);
}

static RrNode *write_range(Writer *w, const Node *pattern)
{
    RrNode *out = rr_set(rr_node(w->arena, RR_RANGE_PAT), RR_F_START, write_value(w, pattern->lhs));
    rr_set(out, RR_F_END, write_value(w, pattern->rhs));
    return with_type(w, rr_set_number(out, RR_F_INCLUSIVE, pattern->flags & F_INCLUSIVE),
                     find_typed(w->session, pattern)->type);
}

static RrNode *write_alternatives(Writer *w, const Node *pattern)
{
    RrNode *out = rr_node(w->arena, RR_OR_PAT);
    EACH (Node, alternative, pattern->list)
        rr_push(w->arena, out, RR_F_ALTERNATIVES, write_pattern(w, alternative));
    return out;
}

static RrNode *write_slice(Writer *w, const Node *pattern)
{
    RrNode *out = rr_node(w->arena, RR_SLICE_PAT);
    EACH (Node, element, pattern->list) {
        if (is_slice_rest(element))
            rr_set(out, RR_F_REST, write_pattern(w, element));
        else
            rr_push(w->arena, out, rr_get(out, RR_F_REST) ? RR_F_SUFFIX : RR_F_PREFIX,
                    write_pattern(w, element));
    }
    return with_type(w, out, find_typed(w->session, pattern)->type);
}

static RrNode *write_own(Writer *w, const Node *pattern)
{
    const Typed *result = find_typed(w->session, pattern);
    if (def_is(result->target, N_CONST))
        return write_const(w, result);
    switch (pattern->kind) {
    case N_PAT_SLICE:
        return write_slice(w, pattern);
    case N_PAT_WILD:
    case N_PAT_REST:
        return rr_node(w->arena, RR_WILDCARD);
    case N_PAT_BINDING:
        return write_binding(w, pattern);
    case N_PAT_LITERAL:
        return write_value(w, pattern->lhs);
    case N_PAT_RANGE:
        return write_range(w, pattern);
    case N_PAT_REF:
        return through_reference(w, write_pattern(w, pattern->pat), result->type);
    case N_PAT_OR:
        return write_alternatives(w, pattern);
    default:
        return write_fields(w, pattern);
    }
}

RrNode *write_pattern(Writer *w, Node *pattern)
{
    RrNode *out = write_own(w, pattern);
    VfList references = find_typed(w->session, pattern)->adjustments;
    for (guint i = references.len; i--;)
        out = through_reference(w, out, ((Adjustment *)references.at[i])->type);
    return out;
}
