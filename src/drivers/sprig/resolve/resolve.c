/* Walks signatures and bodies, and resolves the paths in them. */
#include "resolve/resolver.h"

static void resolve_node(Resolver *r, Node *node);

static Def *report(Resolver *r, Span span, const char *message)
{
    if (r->doubt) return unknown_def(r, r->doubt);
    session_error(r->session, span, message);
    return def_new(r, DEF_ERROR, NULL);
}

static Def *def_of_path(Resolver *r, const Node *path, Namespace ns)
{
    if (path->type) return unknown_def(r, "qualified path");
    PathView view = {path->list, path->flags & F_GLOBAL};
    PathResult result = lookup_path(r, r->scope, view, ns);
    Def *def = result.binding.def;
    if (!def) {
        /* A name of the wrong kind is reported on the whole path. */
        bool wrong_kind = lookup_path(r, r->scope, view, ns == NS_TYPE ? NS_VALUE : NS_TYPE).binding.def;
        if (path->list.len > 1 && g_hash_table_contains(r->macro_names, result.missing->name.text))
            return unknown_def(r, "path that may name a macro");
        return report(r, wrong_kind ? path->span : result.missing->name.span, "unresolved name");
    }
    if (result.private && def->kind == DEF_UNKNOWN) return def;
    if (result.private && report(r, result.private->name.span, "private item")->kind == DEF_UNKNOWN) return unknown_def(r, r->doubt);
    if (def->kind == DEF_LOCAL && def->function != r->function) return report(r, path->span, "local of an outer function");
    /* A module doesn't hide the primitive type of the same name. */
    Def *primitive = def_is(def, N_MOD) && path_single_name(path) ? primitive_def(r, path_single_name(path)->text) : NULL;
    return primitive ? primitive : def;
}

static void resolve_path(Resolver *r, Node *path, Namespace ns)
{
    path->def = def_of_path(r, path, ns);
}

static void resolve_children(Resolver *r, Node *node)
{
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->children[i] && node->children[i] != node->path) resolve_node(r, node->children[i]);
    EACH(Node, element, node->list) resolve_node(r, element);
}

/* A name in a pattern binds, unless a constant or a constructor has it. */
static void resolve_binding(Resolver *r, Node *node)
{
    Binding found = lookup_lexical(r, r->scope, node->name, NS_VALUE, false);
    const Def *def = found.def;
    /* By the library's conventions its constants and constructors have capitals. */
    bool is_function = def && (def_is(def, N_FN) || (def->kind == DEF_UNKNOWN && !g_ascii_isupper(node->name.text[0])));
    if (def && !is_function) {
        r->doubt = "pattern that may name an item";
        node->def = unknown_def(r, r->doubt);
        return;
    }
    declare_local(r, node);
    if (node->pat) resolve_node(r, node->pat);
}

static void resolve_let(Resolver *r, Node *node)
{
    Node *in_order[] = {node->type, node->rhs, node->body, node->pat};
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++)
        if (in_order[i]) resolve_node(r, in_order[i]);
}

static void resolve_scope(Resolver *r, Node *node)
{
    Def *outer = r->scope;
    guint outer_locals = r->declared.len;
    r->scope = node->def ? node->def : outer;
    resolve_children(r, node);
    forget_locals(r, outer_locals);
    r->scope = outer;
}

static void resolve_definition(Resolver *r, Node *item)
{
    const Def *outer_function = r->function;
    const char *outer_doubt = r->doubt;
    guint outer_locals = r->declared.len;
    vf_list_push(r->session->arena, &r->crate->items, item->def);
    r->function = item->def;
    EACH(Node, element, item->list) resolve_children(r, element);
    if (item->type) resolve_node(r, item->type);
    if (item->body) resolve_node(r, item->body);
    forget_locals(r, outer_locals);
    r->function = outer_function;
    r->doubt = outer_doubt;
}

static void resolve_item(Resolver *r, Node *item)
{
    Def *def = item->def;
    if (def->unsupported && !r->crate->unsupported) r->crate->unsupported = def->unsupported;
    if (def->unsupported) return;
    if (item->kind == N_MOD) resolve_scope(r, item);
    else if (item->kind == N_MACRO_RULES) def->order = ++r->clock;
    else if (item->kind == N_FN || item->kind == N_STRUCT) resolve_definition(r, item);
}

static void resolve_node(Resolver *r, Node *node)
{
    if (node_is_item(node)) {
        resolve_item(r, node);
        return;
    }
    switch (node->kind) {
    case N_BLOCK: resolve_scope(r, node); break;
    case N_LET: resolve_let(r, node); break;
    case N_PAT_BINDING: resolve_binding(r, node); break;
    case N_NAME: resolve_path(r, node->path, NS_VALUE); break;
    case N_TYPE_PATH: case N_STRUCT_LITERAL:
        resolve_path(r, node->path, NS_TYPE);
        resolve_children(r, node);
        break;
    case N_UNSUPPORTED:
        if (!r->crate->unsupported) r->crate->unsupported = node_describe(node);
        if (r->function) r->doubt = node_describe(node);
        break;
    /* These have scopes of their own, which wait for type checking to handle them. */
    case N_IF: case N_WHILE: case N_FOR: case N_MATCH: case N_CLOSURE: case N_TYPE_FN: case N_PAT_OR:
        break;
    default: resolve_children(r, node);
    }
}

static void find_main(Resolver *r)
{
    const Node *root = r->crate->root->node;
    if (r->session->crate_type == CRATE_LIBRARY || node_attribute(root, "no_main") || node_attribute(root, "crate_type")) return;
    r->crate->main = lookup_in(r, r->crate->root, intern(r->session, "main"), NS_VALUE).def;
    if (!r->crate->main && r->session->crate_type == CRATE_BINARY) session_give_up(r->session, "binary without a main function");
}

Crate *resolve_crate(Session *session, Node *root)
{
    g_autoptr(GHashTable) entries = entry_table_new();
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) macro_names = g_hash_table_new(NULL, NULL);
    Resolver r = {session, VF_NEW(session->arena, Crate), entries, locals, macro_names, .steps_left = MAX_LOOKUP_STEPS};
    collect_crate(&r, root);
    check_imports(&r);
    if (session->gave_up || session->errors.len) return NULL;
    resolve_scope(&r, root);
    find_main(&r);
    return session->gave_up ? NULL : r.crate;
}
