/* Reports the names that a scope defines twice. The first definition is the one that counts. */
#include "resolve/early.h"

static const char DEFINED_TWICE[] = "name that is defined twice";

/* What comes before an item's braces if that is on one line, or else all of it. */
static Span head_of(const Session *session, Span span)
{
    const char *text = session_text(session, span.lo);
    size_t length = span.hi - span.lo;
    const char *brace = memchr(text, '{', length);
    if (brace)
        length = brace - text;
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;

    if (length > 0 && !memchr(text, '\n', length))
        span.hi = span.lo + length;
    return span;
}

/* The error is on the signature, which only a simple head shows. */
static void report_in_inherent_impl(Session *session, const Node *item)
{
    Span head = head_of(session, item->span);
    if (item->kind == N_FN && !item->generics && head.hi < item->span.hi)
        session_error(session, head, DEFINED_TWICE);
    else
        session_give_up(session, DEFINED_TWICE);
}

void report_duplicate(Resolver *r, const Node *one, const Node *other)
{
    Session *session = r->session;
    if (session->makes_snapshot)
        return;

    /* Those of one macro can't be told apart. */
    if (one->span.lo == other->span.lo) {
        session_give_up(session, DEFINED_TWICE);
        return;
    }

    const Node *later = one->span.lo > other->span.lo ? one : other;
    const Def *def = node_def(session, later);
    bool is_in_impl = def && def_is(def->parent, N_IMPL);
    if (is_in_impl && !def->parent->node->path)
        report_in_inherent_impl(session, later);
    else if (is_in_impl || later->kind == N_FIELD)
        session_error(session, later->span, DEFINED_TWICE);
    else
        session_error(session, head_of(session, later->span), DEFINED_TWICE);
}

void check_injected_crate(Resolver *r, const Def *scope, const Node *node, Symbol name)
{
    if (scope == r->crate->root && !r->session->makes_snapshot &&
        is_injected_crate(r->session, name))
        session_error(r->session, head_of(r->session, node->span), DEFINED_TWICE);
}

/* The item, or else the first of the earlier imports, that has the import's name; or NULL. */
static const Node *find_rival(Resolver *r, const Import *import, Namespace ns)
{
    if (import->entry->definitions[ns])
        return import->entry->definitions[ns];

    EACH (Import, other, import->entry->imports) {
        if (other == import)
            break;

        const Def *def = lookup_import(r, other, ns).def;
        if (def && def_is_resolved(def))
            return other->tree;
    }
    return NULL;
}

void check_clash(Resolver *r, Import *import, Namespace ns)
{
    if (!import->entry)
        return;

    if (ns == NS_TYPE)
        check_injected_crate(r, import->scope, import->tree, import->entry->name);

    const Node *rival = find_rival(r, import, ns);
    if (rival)
        report_duplicate(r, rival, import->tree);
}
