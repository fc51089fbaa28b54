/* Lifetimes that are left out where nothing can supply them. */
#include "resolve/late.h"

/* The lifetimes in some types. */
typedef struct {
    Session *session;
    VfList elided; /* of Span */
    VfList paths;  /* those that leave theirs out altogether */
    Symbol named;  /* the latest */
    guint count;   /* of different lifetimes, exact up to 2 */
    bool in_doubt; /* a type that sprig can't see into may hide one */
} Lifetimes;

static guint count_kind(const Node *owner, NodeKind kind)
{
    if (!owner)
        return 0;

    guint count = 0;
    EACH (Node, element, owner->list) {
        if (element->kind == kind)
            count++;
    }
    return count;
}

static Span first_byte(Span span)
{
    span.hi = span.lo + 1;
    return span;
}

static void add_elided(Lifetimes *found, Span span, guint count)
{
    Span *copy = VF_NEW(found->session->arena, Span);
    *copy = span;
    vf_list_push(found->session->arena, &found->elided, copy);
    found->count += count;
}

static void scan_path(Lifetimes *found, const Node *path)
{
    const Def *def = node_def(found->session, path);
    if (!def)
        return;
    if (!def_is_resolved(def))
        found->in_doubt = true;
    if (def->kind != DEF_ITEM || path->flags & F_RELATIVE)
        return;

    const Node *segment = path_segment(path, 0);
    guint declared = count_kind(def->node->generics, N_LIFETIME_PARAM);
    if (declared == 0 || count_kind(segment->generics, N_LIFETIME) > 0)
        return;

    if (segment->generics)
        add_elided(found, first_byte(segment->generics->span), declared);
    else
        add_elided(found, segment->name.span, declared);
    vf_list_push(found->session->arena, &found->paths, path);
}

static void scan_lifetime(Lifetimes *found, Ident name)
{
    if (same_text(name.text, "'_")) {
        add_elided(found, name.span, 1);
    } else if (name.text != found->named) {
        found->named = name.text;
        found->count++;
    }
}

/* Function types and const expressions have rules of their own. */
static bool has_own_rules(const Node *node)
{
    bool is_fn_sugar = node->kind == N_ARGUMENTS && node->flags & F_PARENTHESIZED;
    return node->kind == N_TYPE_FN || is_fn_sugar || node_is_expr(node);
}

static void scan(Lifetimes *found, const Node *node)
{
    if (!node || has_own_rules(node))
        return;

    if (node->kind == N_UNSUPPORTED || node->kind == N_TYPE_IMPL || node->kind == N_TYPE_DYN)
        found->in_doubt = true;
    else if (node->kind == N_TYPE_REF && !node->lifetime)
        add_elided(found, first_byte(node->span), 1);
    else if (node->kind == N_PATH)
        scan_path(found, node);
    else if (node->kind == N_LIFETIME)
        scan_lifetime(found, node->name);

    for (int i = 0; i < NODE_CHILDREN; i++)
        scan(found, node->children[i]);
    EACH (Node, element, node->list)
        scan(found, element);
}

/* A result takes the lifetime of `&self`, or else the only one among the parameters. */
static bool may_supply_result(Session *session, const Node *function)
{
    guint count = 0;
    EACH (Node, parameter, function->list) {
        Lifetimes found = {.session = session};
        scan(&found, parameter->kind == N_PARAM ? parameter->type : parameter);
        if (found.in_doubt || (parameter->flags & F_SELF && found.count > 0))
            return true;
        count += found.count;
    }
    return count == 1;
}

/* An impl's head and an async function's parameters may say `'_`, but may not hide a lifetime. */
static void check_hidden(Session *session, const Node *item)
{
    Lifetimes found = {.session = session};
    if (item->kind == N_IMPL) {
        scan(&found, item->path);
        scan(&found, item->type);
    } else if (item->kind == N_FN && item->flags & F_ASYNC) {
        EACH (Node, parameter, item->list)
            scan(&found, parameter->type);
    }

    EACH (Node, path, found.paths)
        session_error(session, path->span, "hidden lifetime");
}

/* That is a function's result, what an alias stands for, or a trait's supertraits. */
static bool type_must_name_lifetimes(Session *session, const Node *item)
{
    if (item->kind == N_FN)
        return !may_supply_result(session, item);
    return item->kind == N_ALIAS || item->kind == N_TRAIT;
}

static void report_elided(const Lifetimes *found)
{
    EACH (Span, span, found->elided)
        session_error(found->session, *span, "missing lifetime");
}

void check_elision(Resolver *r, const Node *item)
{
    Session *session = r->session;
    check_hidden(session, item);

    Lifetimes found = {.session = session};
    scan(&found, item->generics);
    if (type_must_name_lifetimes(session, item))
        scan(&found, item->type);
    if (def_is_adt(node_def(session, item))) {
        EACH (Node, member, item->list)
            scan(&found, member);
    }

    report_elided(&found);
}

void check_result_elision(Resolver *r, const Node *function)
{
    if (!function->type || may_supply_result(r->session, function))
        return;

    Lifetimes found = {.session = r->session};
    scan(&found, function->type);
    report_elided(&found);
}
