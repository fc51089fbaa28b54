/* Reports the names that a scope defines twice. The first definition is the one that counts. */
#include "resolve/resolver.h"

/* What comes before an item's braces if that is on one line, or else all of it. */
static Span head_of(const Session *session, Span span)
{
    const char *text = session_text(session, span.lo);
    const char *brace = memchr(text, '{', span.hi - span.lo);
    size_t length = brace ? (size_t)(brace - text) : span.hi - span.lo;
    while (length && g_ascii_isspace(text[length - 1]))
        length--;
    if (length && !memchr(text, '\n', length))
        span.hi = span.lo + length;
    return span;
}

void report_duplicate(Resolver *r, const Node *one, const Node *other)
{
    if (r->session->makes_snapshot)
        return;
    const Node *later = one->span.lo > other->span.lo ? one : other;
    const Def *owner = node_def(r->session, later) ? node_def(r->session, later)->parent : NULL;
    bool is_inherent = def_is(owner, N_IMPL) && !owner->node->path;
    bool is_whole = later->kind == N_FIELD || (def_is(owner, N_IMPL) && !is_inherent);
    Span span = is_whole ? later->span : head_of(r->session, later->span);
    /* In an inherent impl the error is on the signature, which only a simple head shows. Those of
     * one macro can't be told apart. */
    bool is_simple = later->kind == N_FN && !later->generics && span.hi < later->span.hi;
    if ((is_inherent && !is_simple) || one->span.lo == other->span.lo)
        session_give_up(r->session, "name that is defined twice");
    else
        session_error(r->session, span, "name that is defined twice");
}

void check_clash(Resolver *r, Import *import, Namespace ns)
{
    const Entry *entry = import->entry;
    if (!entry)
        return;
    const Node *rival = entry->definitions[ns];
    EACH (Import, other, entry->imports) {
        if (other == import)
            break;
        const Def *def = lookup_import(r, other, ns).def;
        if (!rival && def && def->kind > DEF_ERROR)
            rival = other->tree;
    }
    if (rival)
        report_duplicate(r, rival, import->tree);
}
