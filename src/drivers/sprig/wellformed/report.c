/* Where the errors of items are reported. */
#include "wellformed/declaration.h"

static Span with_trailing_comma(const Session *session, Span span)
{
    EACH (SourceFile, file, session->files) {
        if (span.hi <= file->start || span.hi > file->start + file->length)
            continue;

        const char *rest = file->text + (span.hi - file->start);
        size_t gap = strspn(rest, " \t\n");
        if (rest[gap] == ',')
            span.hi += gap + 1;
        break;
    }
    return span;
}

static Span impl_header_span(const Session *session, const Node *impl)
{
    if (node_def(session, impl)->derived_for)
        return impl->span;

    VfList clauses = list_of(impl->generics);
    const Node *last = clauses.len ? clauses.at[clauses.len - 1] : NULL;
    if (last && last->kind == N_PREDICATE)
        return with_trailing_comma(session, span_join(impl->span, last->span));
    return span_join(impl->span, impl->type->span);
}

/* Up to the body or the `;`. Empty if a macro has put the two together. */
static Span function_header_span(const Session *session, const Node *function)
{
    Span span = function->span;
    if (function->body && function->body->span.mark != span.mark)
        return (Span){0};

    const char *text = session_text(session, span.lo);
    guint32 end = function->body ? function->body->span.lo : span.hi - 1;
    if (end <= span.lo || end > span.hi)
        return (Span){0};

    while (end > span.lo && g_ascii_isspace(text[end - span.lo - 1]))
        end--;
    span.hi = end;
    return span;
}

void report_or_abandon(Infer *in, Span span, const char *message)
{
    if (span.lo == span.hi)
        abandon(in, message);
    session_error(in->session, span, message);
}

Span header_span(const Session *session, const Node *item)
{
    if (item->kind == N_IMPL)
        return impl_header_span(session, item);
    if (item->kind == N_FN)
        return function_header_span(session, item);
    if ((item->kind == N_CONST || item->kind == N_STATIC) && item->type)
        return span_join(item->span, item->type->span);
    if (has_parameters(item))
        return span_join(item->span, item->generics->span);
    return span_join(item->span, item->name.span);
}

Span parameter_span(const Node *parameter)
{
    if (parameter->kind == N_CONST_PARAM)
        return parameter->span;
    return parameter->name.span;
}

bool prove_or_report(Infer *in, Snapshot since, Span span)
{
    Outcome outcome = select_where_possible(in, since.pending);
    rollback_to(in, since);

    if (outcome == UNDECIDED)
        abandon(in, "bound that needs an annotation");
    if (outcome == FAILS && in->lacks_bound)
        abandon(in, "bound that has an error");
    if (outcome == FAILS)
        session_error(in->session, span, "bound that doesn't hold");
    return outcome == HOLDS;
}
