/* Shorthands for building the model's nodes. */
#include "../diagnostics.h"
#include "lowering.h"

RrNode *node_with(const Lowering *l, RrKind kind, const Child *children)
{
    RrNode *node = rr_node(l->arena, kind);
    for (; children->field; children++)
        rr_set(node, children->field, children->node);
    return node;
}

RrNode *placeholder(const Lowering *l, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    return rr_unsupported(l->arena, vf_arena_strdup(l->arena, what));
}

RrNode *text_node(const Lowering *l, const char *text)
{
    return rr_set_text(rr_node(l->arena, RR_TEXT), RR_F_VALUE, text);
}

RrNode *tuple_type(const Lowering *l, VfList elements)
{
    if (elements.len == 0)
        return rr_node(l->arena, RR_UNIT);
    return rr_set_list(l->arena, rr_node(l->arena, RR_TUPLE_TYPE), RR_F_VALUE, elements);
}

RrNode *pointer_type(const Lowering *l, RrKind kind, bool is_mutable, RrNode *target)
{
    return rr_set_number(NODE(l, kind, {RR_F_TY, target}), RR_F_MUTABLE, is_mutable);
}

bool is_in_library(const Dump *hir)
{
    Span span = span_read(dump_get(hir, "span"));
    return !span.file || library_file(span.file, span.file_length);
}

RrNode *locate(const Lowering *l, RrNode *node, const Dump *hir)
{
    if (!node || node->span.file || is_in_library(hir))
        return node;
    Span span = span_read(dump_get(hir, "span"));
    node->span = (RrSpan){vf_arena_strndup(l->arena, span.file, span.file_length), span.line,
                          span.column, span.end_line, span.end_column};
    return node;
}
