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

static bool is_programs(Span span)
{
    return span.file && !library_file(span.file, span.file_length);
}

bool is_in_library(const Dump *hir)
{
    return !is_programs(span_read(dump_get(hir, "span")));
}

static RrNode *locate_at(const Lowering *l, RrNode *node, Span span)
{
    if (node && !node->span.file && is_programs(span))
        node->span = (RrSpan){vf_arena_strndup(l->arena, span.file, span.file_length), span.line,
                              span.column, span.end_line, span.end_column};
    return node;
}

RrNode *set_span(const Lowering *l, RrNode *node, const Dump *hir)
{
    return locate_at(l, node, span_read(dump_get(hir, "span")));
}

static Span own_token(const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    if (dump_is(kind, "MethodCall"))
        return span_read(dump_last(kind));
    if (dump_is(kind, "Binary") || dump_is(kind, "AssignOp"))
        return span_read(dump_get(kind->first, "span"));
    Span span = span_read(dump_get(hir, "span"));
    const char *source = dump_is(kind, "Match") ? dump_text(dump_at(kind, 2)) : "";
    if (dump_is(kind, "Field") || g_str_equal(source, "TryDesugar") ||
        g_str_equal(source, "AwaitDesugar")) {
        span.line = span.end_line;
        span.column = span.end_column - 1;
    }
    return span;
}

RrNode *inherit_span(RrNode *node, const RrNode *operand)
{
    if (!node->span.file && operand)
        node->span = operand->span;
    return node;
}

RrNode *set_expr_span(const Lowering *l, RrNode *node, const Dump *hir)
{
    locate_at(l, node, own_token(hir));
    VfList args = rr_has(node, RR_F_ARGS) ? rr_get_list(node, RR_F_ARGS) : (VfList){0};
    for (guint i = 0; i < args.len; i++)
        inherit_span(node, args.at[i]);
    return inherit_span(node, rr_has(node, RR_F_EXPR) ? rr_get(node, RR_F_EXPR) : NULL);
}
