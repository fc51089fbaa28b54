/* Shorthands for building the model's nodes. */
#include "lowering.h"

RrNode *node_with(const Lowering *l, RrKind kind, const Child *children)
{
    RrNode *node = rr_node(l->arena, kind);
    for (const Child *child = children; child->field != RR_F_NONE; child++)
        rr_set(node, child->field, child->node);
    return node;
}

RrNode *node_with_list(const Lowering *l, RrKind kind, RrField field, VfList children)
{
    return rr_set_list(l->arena, rr_node(l->arena, kind), field, children);
}

RrNode *set_text_copy(const Lowering *l, RrNode *node, RrField field, const GString *text)
{
    const char *copy = vf_arena_strndup(l->arena, text->str, text->len);
    return rr_set_bytes(node, field, copy, text->len);
}

RrNode *placeholder(const Lowering *l, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *construct = g_strdup_vprintf(format, args);
    va_end(args);

    return rr_unsupported(l->arena, vf_arena_strdup(l->arena, construct));
}

RrNode *text_node(const Lowering *l, const char *text)
{
    return rr_set_text(rr_node(l->arena, RR_TEXT), RR_F_VALUE, text);
}

RrNode *tuple_type(const Lowering *l, VfList elements)
{
    if (elements.len == 0)
        return rr_node(l->arena, RR_UNIT);
    return node_with_list(l, RR_TUPLE_TYPE, RR_F_VALUE, elements);
}

RrNode *pointer_type(const Lowering *l, RrKind kind, bool is_mutable, RrNode *pointee)
{
    RrNode *node = NODE(l, kind, {RR_F_TY, pointee});
    return rr_set_number(node, RR_F_MUTABLE, is_mutable);
}

RrNode *self_param_type(const Lowering *l)
{
    return rr_set_text(rr_node(l->arena, RR_PARAM_TYPE), RR_F_NAME, "Self");
}
