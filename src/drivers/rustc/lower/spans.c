/* Gives nodes their source positions, as "Positions" in docs/model.md defines them. */
#include "../diagnostics.h"
#include "lowering.h"

static bool is_in_program(Span span)
{
    return span.file && !library_file(span.file, span.file_length);
}

static Span span_of_node(const Dump *hir)
{
    return span_read(dump_get(hir, "span"));
}

bool is_in_library(const Dump *hir)
{
    return !is_in_program(span_of_node(hir));
}

static RrNode *set_span_if_unset(const Lowering *l, RrNode *node, Span span)
{
    if (!node || node->span.file || !is_in_program(span))
        return node;

    node->span = (RrSpan){
        .file = vf_arena_strndup(l->arena, span.file, span.file_length),
        .line = span.line,
        .column = span.column,
        .end_line = span.end_line,
        .end_column = span.end_column,
    };
    return node;
}

RrNode *set_span(const Lowering *l, RrNode *node, const Dump *hir)
{
    return set_span_if_unset(l, node, span_of_node(hir));
}

RrNode *inherit_span(RrNode *node, const RrNode *operand)
{
    if (!node->span.file && operand)
        node->span = operand->span;
    return node;
}

/* `x.field`, `x?` or `x.await`. The last two are a Match(scrutinee, arms, source). */
static bool is_postfix(const Dump *kind)
{
    if (!dump_is(kind, "Match"))
        return dump_is(kind, "Field");

    const Dump *source = dump_at(kind, 2);
    return dump_is(source, "TryDesugar") || dump_is(source, "AwaitDesugar");
}

/* Where the expression has a token that belongs to none of its operands. */
static Span span_of_own_token(const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    /* MethodCall(segment, receiver, args, span from the method's name on) */
    if (dump_is(kind, "MethodCall"))
        return span_read(dump_last(kind));
    /* Binary(operator, lhs, rhs) */
    if (dump_is(kind, "Binary") || dump_is(kind, "AssignOp"))
        return span_of_node(kind->first);

    Span span = span_of_node(hir);
    if (is_postfix(kind)) {
        span.line = span.end_line;
        span.column = span.end_column - 1;
    }
    return span;
}

RrNode *set_expr_span(const Lowering *l, RrNode *node, const Dump *hir)
{
    set_span_if_unset(l, node, span_of_own_token(hir));

    /* What a standard macro made takes the span of its first operand that has one. */
    if (rr_has(node, RR_F_ARGS)) {
        VfList args = rr_get_list(node, RR_F_ARGS);
        for (guint i = 0; i < args.len; i++)
            inherit_span(node, args.at[i]);
    }
    if (rr_has(node, RR_F_EXPR))
        inherit_span(node, rr_get(node, RR_F_EXPR));
    return node;
}
