/* Lifetimes that are left out where nothing can supply them. */
#include "resolve/resolver.h"

typedef struct {
    VfArena *arena;
    VfList elided; /* of Span */
    VfList paths;  /* those that leave theirs out altogether */
    Symbol named;
    guint count;   /* of different lifetimes, exact up to 2 */
    bool in_doubt; /* a type that sprig can't see into may hide one */
} Lifetimes;

static guint count_kind(const Node *owner, NodeKind kind)
{
    guint count = 0;
    for (guint i = 0; owner && i < owner->list.len; i++)
        count += ((const Node *)owner->list.at[i])->kind == kind;
    return count;
}

static void add_elided(Lifetimes *found, Span span, guint count)
{
    Span *copy = VF_NEW(found->arena, Span);
    *copy = span;
    vf_list_push(found->arena, &found->elided, copy);
    found->count += count;
}

static void scan_path(const Session *session, Lifetimes *found, const Node *path)
{
    const Def *def = node_def(session, path);
    if (def && (def->kind == DEF_UNKNOWN || def->kind == DEF_ERROR))
        found->in_doubt = true;
    if (!def || def->kind != DEF_ITEM || path->flags & F_RELATIVE)
        return;
    const Node *segment = path_segment(path, 0);
    guint declared = count_kind(def->node->generics, N_LIFETIME_PARAM);
    if (!declared || count_kind(segment->generics, N_LIFETIME))
        return;
    Span span = segment->generics ? segment->generics->span : segment->name.span;
    if (segment->generics)
        span.hi = span.lo + 1;
    add_elided(found, span, declared);
    vf_list_push(found->arena, &found->paths, path);
}

/* Function types and const expressions have rules of their own. */
static void scan(const Session *session, Lifetimes *found, const Node *node)
{
    if (!node || node->kind == N_TYPE_FN || node->kind >= N_LITERAL ||
        (node->kind == N_ARGUMENTS && node->flags & F_PARENTHESIZED))
        return;
    if (node->kind == N_UNSUPPORTED || node->kind == N_TYPE_IMPL || node->kind == N_TYPE_DYN)
        found->in_doubt = true;
    if (node->kind == N_TYPE_REF && !node->lhs)
        add_elided(found, (Span){node->span.lo, node->span.lo + 1, node->span.mark}, 1);
    if (node->kind == N_PATH)
        scan_path(session, found, node);
    if (node->kind == N_LIFETIME && same_text(node->name.text, "'_")) {
        add_elided(found, node->name.span, 1);
    } else if (node->kind == N_LIFETIME && node->name.text != found->named) {
        found->named = node->name.text;
        found->count++;
    }
    for (int i = 0; i < NODE_CHILDREN; i++)
        scan(session, found, node->children[i]);
    EACH (Node, element, node->list)
        scan(session, found, element);
}

/* A result takes the lifetime of `&self`, or else the only one among the parameters. */
static bool may_supply_result(Resolver *r, const Node *function)
{
    guint count = 0;
    EACH (Node, parameter, function->list) {
        Lifetimes found = {r->session->arena};
        scan(r->session, &found, parameter->type);
        if (found.in_doubt || (parameter->flags & F_SELF && found.count))
            return true;
        count += found.count;
    }
    return count == 1;
}

/* An impl's head and an async function's parameters may say `'_`, but may not hide a lifetime. */
static void check_hidden(Resolver *r, const Node *item)
{
    Lifetimes found = {r->session->arena};
    if (item->kind == N_IMPL) {
        scan(r->session, &found, item->path);
        scan(r->session, &found, item->type);
    } else if (item->kind == N_FN && item->flags & F_ASYNC) {
        EACH (Node, parameter, item->list)
            scan(r->session, &found, parameter->type);
    }
    EACH (Node, path, found.paths)
        session_error(r->session, path->span, "hidden lifetime");
}

void check_elision(Resolver *r, const Node *item)
{
    Lifetimes found = {r->session->arena};
    if (item->kind == N_FN ? !may_supply_result(r, item) : item->kind == N_ALIAS)
        scan(r->session, &found, item->type);
    scan(r->session, &found, item->generics);
    if (item->kind == N_TRAIT)
        scan(r->session, &found, item->type);
    check_hidden(r, item);
    if (def_is_adt(node_def(r->session, item))) {
        EACH (Node, member, item->list)
            scan(r->session, &found, member);
    }

    EACH (Span, span, found.elided)
        session_error(r->session, *span, "missing lifetime");
}
