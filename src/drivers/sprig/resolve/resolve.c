/* Runs the two stages. */
#include "resolve/early.h"
#include "syntax/validate.h"

Def *def_new(Resolver *r, DefKind kind, Node *node)
{
    Def *def = VF_NEW(r->session->arena, Def);
    *def = (Def){.kind = kind, .node = node, .parent = r->scope};
    if (node) {
        def->name = node->name.text;
        set_node_def(r->session, node, def);
    }
    return def;
}

Def *unknown_def(Resolver *r, const char *construct)
{
    Def *def = def_new(r, DEF_UNKNOWN, NULL);
    def->unsupported = construct;
    return def;
}

Resolver resolver_new(Session *session)
{
    Crate *crate = VF_NEW(session->arena, Crate);
    crate->session = session;
    crate->entries = entry_table_new();

    Resolver r = {.session = session, .crate = crate, .steps_left = MAX_LOOKUP_STEPS};
    if (session->makes_snapshot)
        r.steps_left = G_MAXINT64;
    for (Namespace ns = 0; ns < NS_COUNT; ns++)
        r.late.locals[ns] = g_hash_table_new(NULL, NULL);
    r.macro_names = g_hash_table_new(NULL, NULL);
    r.preludes = g_hash_table_new(NULL, NULL);
    r.ambiguous = unknown_def(&r, "ambiguous name");
    return r;
}

void resolver_clear(Resolver *r)
{
    for (Namespace ns = 0; ns < NS_COUNT; ns++)
        g_hash_table_unref(r->late.locals[ns]);
    g_hash_table_unref(r->macro_names);
    g_hash_table_unref(r->preludes);
}

void crate_free(Crate *crate)
{
    g_hash_table_unref(crate->entries);
}

static void find_main(Resolver *r)
{
    Session *session = r->session;
    const Node *root = r->crate->root->node;
    if (session->crate_type == CRATE_LIBRARY || node_attribute(root, "no_main") ||
        node_attribute(root, "crate_type"))
        return;

    r->crate->main = lookup_in(r, r->crate->root, intern(session, "main"), NS_VALUE).def;
    if (!r->crate->main && session->crate_type == CRATE_BINARY)
        session_give_up(session, "binary without a main function");
}

Crate *resolve_crate(Session *session, const char *entry, GError **error)
{
    Node *root = load_module_file(session, entry, error);
    if (!root)
        return NULL;

    g_auto(Resolver) r = resolver_new(session);
    g_autoptr(Crate) crate = r.crate;
    bool is_expanded = expand_crate(&r, root, enter_file(session, entry, NULL));
    if (!is_expanded)
        return NULL;

    validate_crate(session, root);
    resolve_node(&r, root);
    find_main(&r);
    if (session->gave_up)
        return NULL;
    return g_steal_pointer(&crate);
}
