/* Patterns. */
#include "output/writer.h"

bool is_plain_binding(const Node *pattern)
{
    return pattern->kind == N_PAT_BINDING && !(pattern->flags & F_BY_REF) && !pattern->pat;
}

void set_plain_binding(Writer *w, RrNode *out, const Node *pattern)
{
    rr_set_number(out, RR_F_MUTABLE, pattern->flags & F_MUTABLE);
    rr_set_local(out, pattern->name.text, node_def(w->session, pattern));
}

static RrNode *write_binding(Writer *w, const Node *pattern)
{
    const Def *local = node_def(w->session, pattern);
    RrNode *out = write_typed(w, RR_BINDING, local->type);
    rr_set_local(out, pattern->name.text, local);

    guint32 mode = find_typed(w->session, pattern)->mode;
    if (mode & F_BY_REF)
        rr_set_text(out, RR_F_BY_REF, mode & F_MUTABLE ? "ref_mut" : "ref");
    else
        rr_set_number(out, RR_F_MUTABLE, mode & F_MUTABLE);

    rr_set(out, RR_F_PATTERN, write_pattern(w, pattern->pat));
    return out;
}

static RrNode *write_const(Writer *w, const Node *path)
{
    const Typed *constant = find_typed(w->session, path);
    RrNode *out = write_typed(w, RR_PATH, constant->type);
    set_target(w, out, constant->target, constant->args);
    return out;
}

/* Of a literal pattern, or an end of a range. */
static RrNode *write_value(Writer *w, const Node *value)
{
    if (!value)
        return NULL;
    if (value->kind == N_NAME)
        return write_const(w, value);
    if (value->kind == N_UNARY)
        return write_literal(w, value->operand, "-");
    return write_literal(w, value, "");
}

static RrNode *write_field_pattern(Writer *w, Node *element)
{
    RrNode *out = rr_node(w->arena, RR_FIELD_PAT);
    if (element->kind == N_PAT_FIELD) {
        rr_set_text(out, RR_F_NAME, element->name.text);
        rr_set(out, RR_F_PATTERN, write_pattern(w, element->pat));
    } else {
        guint position = find_typed(w->session, element)->position;
        rr_set_text(out, RR_F_NAME, integer_text(w->session, position));
        rr_set(out, RR_F_PATTERN, write_pattern(w, element));
    }
    return out;
}

static RrNode *write_fields(Writer *w, RrKind kind, const Node *pattern)
{
    RrNode *out = write_typed(w, kind, node_type(w, pattern));
    if (kind == RR_STRUCT_PAT)
        set_def(w, out, RR_F_TARGET, find_typed(w->session, pattern)->target);

    EACH (Node, element, pattern->list)
        if (element->kind != N_PAT_REST)
            rr_push(w->arena, out, RR_F_FIELDS, write_field_pattern(w, element));
    return out;
}

static RrNode *write_deref_pattern(Writer *w, RrNode *inner, Type *reference)
{
    return rr_set(write_typed(w, RR_DEREF_PAT, reference), RR_F_PATTERN, inner);
}

static RrNode *write_range(Writer *w, const Node *pattern)
{
    RrNode *out = write_typed(w, RR_RANGE_PAT, node_type(w, pattern));
    rr_set(out, RR_F_START, write_value(w, pattern->lhs));
    rr_set(out, RR_F_END, write_value(w, pattern->rhs));
    rr_set_number(out, RR_F_INCLUSIVE, pattern->flags & F_INCLUSIVE);
    return out;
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
    RrNode *out = write_typed(w, RR_SLICE_PAT, node_type(w, pattern));
    RrField side = RR_F_PREFIX;
    EACH (Node, element, pattern->list) {
        if (is_slice_rest(element)) {
            rr_set(out, RR_F_REST, write_pattern(w, element));
            side = RR_F_SUFFIX;
        } else {
            rr_push(w->arena, out, side, write_pattern(w, element));
        }
    }
    return out;
}

static RrNode *write_unadjusted(Writer *w, const Node *pattern)
{
    if (def_is(find_typed(w->session, pattern)->target, N_CONST))
        return write_const(w, pattern);

    switch (pattern->kind) {
    case N_PAT_WILD:
    case N_PAT_REST:
        return rr_node(w->arena, RR_WILDCARD);
    case N_PAT_BINDING:
        return write_binding(w, pattern);
    case N_PAT_LITERAL:
        return write_value(w, pattern->operand);
    case N_PAT_RANGE:
        return write_range(w, pattern);
    case N_PAT_REF:
        return write_deref_pattern(w, write_pattern(w, pattern->pat), node_type(w, pattern));
    case N_PAT_SLICE:
        return write_slice(w, pattern);
    case N_PAT_OR:
        return write_alternatives(w, pattern);
    case N_PAT_TUPLE:
        return write_fields(w, RR_TUPLE_PAT, pattern);
    default:
        return write_fields(w, RR_STRUCT_PAT, pattern);
    }
}

RrNode *write_pattern(Writer *w, Node *pattern)
{
    if (!pattern)
        return NULL;

    RrNode *out = write_unadjusted(w, pattern);

    /* The references that it looks through, from the innermost out. */
    VfList references = find_typed(w->session, pattern)->adjustments;
    for (guint i = references.len; i > 0; i--) {
        const Adjustment *reference = references.at[i - 1];
        out = write_deref_pattern(w, out, reference->type);
    }
    return out;
}
