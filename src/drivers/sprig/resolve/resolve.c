/* Walks signatures and bodies, and keeps track of what is in scope. */
#include "resolve/resolver.h"

/* `N` and `{ N }` may name a generic parameter wherever they stand. */
static bool is_lone_name(const Node *expr)
{
    if (expr->kind == N_BLOCK && expr->list.len == 1)
        expr = expr->list.at[0];
    if (expr->kind == N_STATEMENT && expr->lhs)
        expr = expr->lhs;
    return expr->kind == N_NAME && path_single_name(expr->path);
}

void resolve_constant(Resolver *r, Node *expr, NodeKind place)
{
    guint outer_start = r->constant_start;
    bool outer_hides = r->hides_generics;
    r->constant_start = ++r->clock;
    r->hides_generics = place == N_VARIANT || (place != N_REPEAT && !is_lone_name(expr));
    resolve_node(r, expr);
    r->constant_start = outer_start;
    r->hides_generics = outer_hides;
}

static void resolve_child(Resolver *r, const Node *node, Node *child)
{
    bool has_constant = node->kind == N_REPEAT || node->kind == N_TYPE_ARRAY ||
                        node->kind == N_VARIANT || node->kind == N_CONST_PARAM;
    if (child && child == node->path)
        resolve_path(r, child, node->kind);
    else if (child && child == node->rhs && has_constant)
        resolve_constant(r, child, node->kind);
    else
        resolve_node(r, child);
}

void resolve_children(Resolver *r, Node *node)
{
    for (int i = 0; i < NODE_CHILDREN; i++)
        resolve_child(r, node, node->children[i]);
    EACH (Node, element, node->list)
        resolve_node(r, element);
}

static void resolve_pattern(Resolver *r, Node *pattern)
{
    r->pattern_start = r->declared.len;
    resolve_node(r, pattern);
}

/* They bind as one pattern does. */
static void resolve_parameters(Resolver *r, const Node *function)
{
    EACH (Node, parameter, function->list)
        resolve_node(r, parameter->type);
    resolve_node(r, function->type);
    r->pattern_start = r->declared.len;
    if (!function->body)
        return;
    EACH (Node, parameter, function->list)
        resolve_node(r, parameter->pat);
    resolve_node(r, function->body);
}

static void resolve_scope(Resolver *r, Node *node)
{
    Def *outer = r->scope;
    r->scope = node_def(r->session, node) ? node_def(r->session, node) : outer;
    resolve_children(r, node);
    r->scope = outer;
}

static void register_impl(Resolver *r, Def *impl)
{
    Def *trait = node_def(r->session, impl->node->path);
    if (def_is(trait, N_TRAIT))
        vf_list_push(r->session->arena, &trait->impls, impl);
    else
        r->crate->has_unknown_impls = true;
}

static void resolve_definition(Resolver *r, Node *item)
{
    Def *outer_item = r->item;
    const char *outer_doubt = r->doubt;
    vf_list_push(r->session->arena, &r->crate->items, node_def(r->session, item));
    guint outer_constant = r->constant_start;
    r->constant_start = 0;
    r->item = node_def(r->session, item);
    declare_generics(r, node_def(r->session, item));
    if (item->kind == N_FN) {
        EACH (Node, parameter, item->list)
            declare_impl_parameters(r, parameter->type);
        resolve_node(r, item->generics);
        resolve_parameters(r, item);
    } else {
        resolve_children(r, item);
    }
    if (item->kind == N_IMPL && item->path)
        register_impl(r, node_def(r->session, item));
    check_elision(r, item);
    r->item = outer_item;
    r->doubt = outer_doubt;
    r->constant_start = outer_constant;
}

static void resolve_item(Resolver *r, Node *item)
{
    if (item->kind == N_MOD)
        resolve_scope(r, item);
    else if (item->kind == N_MACRO_RULES)
        node_def(r->session, item)->order = ++r->clock;
    else if (item->kind < N_EXTERN_CRATE)
        resolve_definition(r, item);
}

/* False if the node is not one that ends the scope of what is declared inside it. */
static bool resolve_enclosed(Resolver *r, Node *node)
{
    switch (node->kind) {
    case N_BLOCK:
        resolve_scope(r, node);
        return true;
    case N_WHILE:
        resolve_children(r, node);
        return true;
    case N_IF: {
        guint outer_locals = r->declared.len;
        resolve_node(r, node->lhs);
        resolve_node(r, node->body);
        forget_locals(r, outer_locals);
        resolve_node(r, node->rhs);
        return true;
    }
    case N_FOR:
        resolve_node(r, node->lhs);
        resolve_pattern(r, node->pat);
        resolve_node(r, node->body);
        return true;
    case N_ARM:
        r->pattern_start = r->declared.len;
        resolve_children(r, node);
        return true;
    case N_CLOSURE:
    case N_TYPE_FN:
        declare_binder(r, node->generics);
        resolve_parameters(r, node);
        return true;
    case N_BOUND:
    case N_PREDICATE:
        declare_binder(r, node->generics);
        resolve_children(r, node);
        return true;
    default:
        if (!node_is_item(node))
            return false;
        resolve_item(r, node);
        return true;
    }
}

static void resolve_open(Resolver *r, Node *node)
{
    switch (node->kind) {
    case N_LET:
    case N_LET_CONDITION:
        resolve_node(r, node->type);
        resolve_node(r, node->rhs);
        resolve_node(r, node->body);
        resolve_pattern(r, node->pat);
        break;
    case N_PAT_BINDING:
        resolve_binding(r, node);
        break;
    case N_PAT_OR:
        resolve_alternatives(r, node);
        break;
    case N_LIFETIME:
        resolve_lifetime(r, node);
        break;
    case N_ARGUMENTS:
    case N_CAPTURES:
        EACH (Node, argument, node->list)
            resolve_argument(r, argument);
        resolve_node(r, node->type);
        break;
    case N_CONSTRAINT: /* its path names an item of the trait */
        resolve_children(r, node->path);
        resolve_node(r, node->type);
        EACH (Node, bound, node->list)
            resolve_node(r, bound);
        break;
    case N_CALL:
    case N_PAT_TUPLE_STRUCT:
        r->call = node;
        resolve_children(r, node);
        break;
    case N_METHOD_CALL:
        find_traits(r, node, node->name.text);
        resolve_children(r, node);
        break;
    case N_UNSUPPORTED:
        if (r->item)
            r->doubt = node_describe(node);
        break;
    default:
        resolve_children(r, node);
    }
}

void resolve_node(Resolver *r, Node *node)
{
    guint outer_locals = r->declared.len;
    if (!node)
        return;
    set_node_owner(r->session, node, r->item);
    if (resolve_enclosed(r, node))
        forget_locals(r, outer_locals);
    else
        resolve_open(r, node);
}

static void find_main(Resolver *r)
{
    const Node *root = r->crate->root->node;
    if (r->session->crate_type == CRATE_LIBRARY || node_attribute(root, "no_main") ||
        node_attribute(root, "crate_type"))
        return;
    r->crate->main = lookup_in(r, r->crate->root, intern(r->session, "main"), NS_VALUE).def;
    if (!r->crate->main && r->session->crate_type == CRATE_BINARY)
        session_give_up(r->session, "binary without a main function");
}

void crate_free(Crate *crate)
{
    g_hash_table_unref(crate->entries);
}

Resolver resolver_new(Session *session)
{
    Crate *crate = VF_NEW(session->arena, Crate);
    crate->session = session;
    crate->entries = entry_table_new();
    Resolver r = {session, crate,
                  .steps_left = session->makes_snapshot ? G_MAXINT64 : MAX_LOOKUP_STEPS};
    for (Namespace ns = 0; ns < NS_COUNT; ns++)
        r.locals[ns] = g_hash_table_new(NULL, NULL);
    r.ambiguous = unknown_def(&r, "ambiguous name");
    r.macro_names = g_hash_table_new(NULL, NULL);
    r.preludes = g_hash_table_new(NULL, NULL);
    return r;
}

void resolver_clear(Resolver *r)
{
    for (Namespace ns = 0; ns < NS_COUNT; ns++)
        g_hash_table_unref(r->locals[ns]);
    g_hash_table_unref(r->macro_names);
    g_hash_table_unref(r->preludes);
}

Crate *resolve_crate(Session *session, Node *root)
{
    g_auto(Resolver) r = resolver_new(session);
    g_autoptr(Crate) crate = r.crate;
    session->no_std = node_attribute(root, "no_std");
    collect_crate(&r, root);
    check_imports(&r);
    if (session->gave_up)
        return NULL;
    resolve_scope(&r, root);
    find_main(&r);
    return session->gave_up ? NULL : g_steal_pointer(&crate);
}
