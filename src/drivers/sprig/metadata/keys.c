/* Writes the keys of a snapshot: the ways to find a Def without reading any other. */
#include "metadata/snapshot.h"

#define KEY(w, ...) vf_arena_printf((w)->resolver->session->arena, __VA_ARGS__)

static const char blanket[] = "_";

static const char *head_of(Writer *w, const Node *type);

static const char *head_of_path(Writer *w, const Node *path)
{
    const Def *def = node_def(w->resolver->session, path);
    if (path->flags & F_RELATIVE || def->kind == DEF_PARAM)
        return blanket;
    if (def->kind == DEF_PRIMITIVE)
        return def->name;
    if (def_is(def, N_ALIAS) && def->node->type)
        return head_of(w, def->node->type);
    return def->kind == DEF_ITEM ? KEY(w, "%u", number_of(w, def)) : NULL;
}

/* NULL for a type that no program can name. */
static const char *head_of(Writer *w, const Node *type)
{
    switch (type->kind) {
    case N_TYPE_PATH:
        return head_of_path(w, type->path);
    case N_TYPE_DYN:
        EACH (Node, bound, type->list)
            if (bound->kind == N_BOUND)
                return head_of_path(w, bound->path);
        return NULL;
    case N_TYPE_REF:
        return type->flags & F_MUTABLE ? "&mut" : "&";
    case N_TYPE_POINTER:
        return type->flags & F_MUTABLE ? "*mut" : "*const";
    case N_TYPE_SLICE:
        return "[]";
    case N_TYPE_ARRAY:
        return "[;]";
    case N_TYPE_TUPLE:
        return "()";
    case N_TYPE_FN:
        return "fn";
    case N_TYPE_NEVER:
        return "!";
    default:
        return NULL;
    }
}

static void put(Writer *w, const char *key, const Def *def)
{
    store_put_number(w->store, key, number_of(w, def));
}

/* Such as `f16`, which sprig doesn't let a program name either. */
static bool names_unknown(const Session *session, const Node *node)
{
    if (!node)
        return false;
    bool found = node->kind == N_PATH && node_def(session, node) &&
                 node_def(session, node)->kind <= DEF_ERROR;
    for (int i = 0; i < NODE_CHILDREN; i++)
        found = found || names_unknown(session, node->children[i]);
    EACH (Node, element, node->list)
        found = found || names_unknown(session, element);
    return found;
}

static void add_impl(Writer *w, const Def *impl)
{
    const Node *node = impl->node;
    const char *head = head_of(w, node->type);
    if (!head || names_unknown(w->resolver->session, node->type) ||
        names_unknown(w->resolver->session, node->path) ||
        node_attribute(node, "rustc_reservation_impl"))
        return;
    if (node->path && def_is(node_def(w->resolver->session, node->path), N_TRAIT)) {
        put(w, KEY(w, "i%u %s", number_of(w, node_def(w->resolver->session, node->path)), head),
            impl);
        put(w, KEY(w, "i%u *", number_of(w, node_def(w->resolver->session, node->path))), impl);
    }
    EACH (Node, member, node->list)
        if (!node->path && member->name.text)
            put(w, KEY(w, "m%s %s", head, member->name.text),
                node_def(w->resolver->session, member));
}

static void add_item(Writer *w, Def *def)
{
    const char *diagnostic = attribute_text(def->node, "rustc_diagnostic_item");
    if (diagnostic)
        put(w, KEY(w, "d%s", diagnostic), def);
    if (def->lang)
        put(w, KEY(w, "l%s", def->lang), def);
    if (same_text(def->lang, "sized"))
        w->sized = def;
    if (def_is(def, N_IMPL))
        add_impl(w, def);
    if (def_is(def->parent, N_TRAIT) && def->visible == w->resolver->crate->root)
        put(w, KEY(w, "t%s", def->name), def->parent);
}

/* The names that a scope declares or imports, and those that its public globs may bring. */
static void gather_names(Writer *w, GHashTable *declared, const Def *scope, GHashTable *seen,
                         GHashTable *names)
{
    if (!scope || !g_hash_table_add(seen, (void *)scope))
        return;
    const VfList *entries = g_hash_table_lookup(declared, scope);
    for (guint i = 0; entries && i < entries->len; i++)
        g_hash_table_add(names, (void *)((const Entry *)entries->at[i])->name);
    EACH (Import, glob, scope->globs)
        if (glob->visible == w->resolver->crate->root)
            gather_names(w, declared, lookup_import(w->resolver, glob, NS_TYPE).def, seen, names);
}

static void add_name(Writer *w, Def *scope, Symbol name)
{
    Resolver *r = w->resolver;
    const char *key = KEY(w, "n%u %s", number_of(w, scope), name);
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        Binding found = lookup_in(r, scope, name, ns);
        store_put_number(w->store, key,
                         number_of(w, found.def) << 1 | (found.visible == r->crate->root));
    }
}

static void add_names(Writer *w, GHashTable *declared, Def *scope)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    gather_names(w, declared, scope, seen, names);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, names);
    for (gpointer name = NULL; g_hash_table_iter_next(&iter, &name, NULL);)
        add_name(w, scope, name);
}

static GHashTable *entries_by_scope(const Resolver *r)
{
    GHashTable *declared = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, r->crate->entries);
    for (gpointer key = NULL; g_hash_table_iter_next(&iter, &key, NULL);) {
        const Entry *entry = key;
        if (!g_hash_table_contains(declared, entry->scope))
            g_hash_table_insert(declared, (void *)entry->scope, VF_NEW(r->session->arena, VfList));
        if (entry->imports.len || entry->items[NS_TYPE].def || entry->items[NS_VALUE].def ||
            entry->items[NS_MACRO].def)
            vf_list_push(r->session->arena, g_hash_table_lookup(declared, entry->scope), entry);
    }
    return declared;
}

void write_keys(Writer *w)
{
    g_autoptr(GHashTable) declared = entries_by_scope(w->resolver);
    add_names(w, declared, w->resolver->crate->root);
    for (guint id = FIRST_ID; id < w->defs->len; id++) {
        Def *def = w->defs->pdata[id];
        if (def->kind != DEF_ITEM)
            continue;
        add_item(w, def);
        if (def->node->list.len && def->node->kind != N_FN)
            add_names(w, declared, def);
    }
}
