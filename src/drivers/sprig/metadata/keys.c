/* Writes the keys of a snapshot: the ways to find a Def without reading any other. */
#include "metadata/encoder.h"

#define KEY(encoder, ...) vf_arena_printf((encoder)->session->arena, __VA_ARGS__)

static const char BLANKET[] = "_";

static const char *head_of(Encoder *encoder, const Node *type);

static const char *head_of_path(Encoder *encoder, const Node *path)
{
    const Def *def = node_def(encoder->session, path);
    if (path->flags & F_RELATIVE || def->kind == DEF_PARAM)
        return BLANKET;
    if (def->kind == DEF_PRIMITIVE)
        return def->name;
    if (def->kind != DEF_ITEM)
        return NULL;

    if (def_is(def, N_ALIAS) && def->node->type)
        return head_of(encoder, def->node->type);
    return KEY(encoder, DEF_ID_FORMAT, id_of(encoder, def));
}

/* As Head in library/library.h. NULL for a type that no program can name. */
static const char *head_of(Encoder *encoder, const Node *type)
{
    switch (type->kind) {
    case N_TYPE_PATH:
        return head_of_path(encoder, type->path);
    case N_TYPE_DYN:
        EACH (Node, bound, type->list) {
            if (bound->kind == N_BOUND)
                return head_of_path(encoder, bound->path);
        }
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

static void add_to_key(Encoder *encoder, const char *key, const Def *def)
{
    store_add_to_key(encoder->store, key, id_of(encoder, def));
}

/* Such as `f16`, which sprig doesn't let a program name either. */
static bool names_unknown(const Session *session, const Node *node)
{
    if (!node)
        return false;

    if (node->kind == N_PATH) {
        const Def *def = node_def(session, node);
        if (def && (def->kind == DEF_UNKNOWN || def->kind == DEF_ERROR))
            return true;
    }

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (names_unknown(session, node->children[i]))
            return true;
    }
    EACH (Node, element, node->list) {
        if (names_unknown(session, element))
            return true;
    }
    return false;
}

static void add_inherent_impl(Encoder *encoder, const Def *impl, const char *head)
{
    EACH (Node, member, impl->node->list) {
        if (!member->name.text)
            continue;

        const char *key = KEY(encoder, "m%s %s", head, member->name.text);
        add_to_key(encoder, key, node_def(encoder->session, member));
    }
}

static void add_trait_impl(Encoder *encoder, const Def *impl, const char *head)
{
    const Def *trait = node_def(encoder->session, impl->node->path);
    if (!def_is(trait, N_TRAIT))
        return;

    DefId trait_id = id_of(encoder, trait);
    add_to_key(encoder, KEY(encoder, "i" DEF_ID_FORMAT " %s", trait_id, head), impl);
    add_to_key(encoder, KEY(encoder, "i" DEF_ID_FORMAT " *", trait_id), impl);
}

static void add_impl(Encoder *encoder, const Def *impl)
{
    const Node *node = impl->node;
    const char *head = head_of(encoder, node->type);
    if (!head || node_attribute(node, "rustc_reservation_impl"))
        return;
    if (names_unknown(encoder->session, node->type) || names_unknown(encoder->session, node->path))
        return;

    if (node->path)
        add_trait_impl(encoder, impl, head);
    else
        add_inherent_impl(encoder, impl, head);
}

static void add_item(Encoder *encoder, Def *def)
{
    const char *diagnostic_name = attribute_text(def->node, "rustc_diagnostic_item");
    if (diagnostic_name)
        add_to_key(encoder, KEY(encoder, "d%s", diagnostic_name), def);

    if (def->lang)
        add_to_key(encoder, KEY(encoder, "l%s", def->lang), def);
    if (same_text(def->lang, "sized"))
        encoder->sized = def;

    if (def_is(def, N_IMPL))
        add_impl(encoder, def);
    if (def_is(def->parent, N_TRAIT) && def->visible == encoder->root)
        add_to_key(encoder, KEY(encoder, "t%s", def->name), def->parent);
}

/* What a scope offers: the names that it declares or imports, and those that its public globs may
 * bring. */
typedef struct {
    GHashTable *entries_by_scope;
    GHashTable *visited; /* scopes */
    GHashTable *names;
    VfList external_sources; /* of globs: their names are in other snapshots */
} Exports;

static void gather_exports(Encoder *encoder, const Def *scope, Exports *exports)
{
    if (!scope || g_hash_table_contains(exports->visited, scope))
        return;
    g_hash_table_add(exports->visited, (void *)scope);

    if (def_is_external(scope)) {
        vf_list_push(encoder->session->arena, &exports->external_sources, scope);
        return;
    }

    const VfList *entries = g_hash_table_lookup(exports->entries_by_scope, scope);
    if (entries) {
        EACH (Entry, entry, *entries)
            g_hash_table_add(exports->names, (void *)entry->name);
    }

    EACH (Import, glob, scope->globs) {
        if (glob->visible == encoder->root)
            gather_exports(encoder, lookup_import(encoder->resolver, glob, NS_TYPE).def, exports);
    }
}

static void add_name(Encoder *encoder, Def *scope, Symbol name, const char *listed_as)
{
    const char *key = KEY(encoder, "n" DEF_ID_FORMAT " %s", id_of(encoder, scope), listed_as);
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        Binding found = lookup_in(encoder->resolver, scope, name, ns);
        guint64 number = id_of(encoder, found.def) * 2;
        if (found.visible == encoder->root)
            number++;
        store_add_to_key(encoder->store, key, number);
    }
}

static void add_names(Encoder *encoder, GHashTable *entries_by_scope, Def *scope)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    Exports exports = {.entries_by_scope = entries_by_scope, .visited = visited, .names = names};
    gather_exports(encoder, scope, &exports);

    /* Other snapshots refer to this one's ids, so those must come out the same each time. */
    guint count = 0;
    g_autofree Symbol *sorted = (Symbol *)g_hash_table_get_keys_as_array(names, &count);
    qsort((void *)sorted, count, sizeof *sorted, vf_text_compare);
    for (guint i = 0; i < count; i++)
        add_name(encoder, scope, sorted[i], sorted[i]);

    EACH (Def, source, exports.external_sources)
        add_to_key(encoder, KEY(encoder, "g" DEF_ID_FORMAT, id_of(encoder, scope)), source);
}

static bool binds_name(const Entry *entry)
{
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        if (entry->items[ns].def)
            return true;
    }
    return entry->imports.len > 0;
}

/* Maps each scope to a VfList of Entry. */
static GHashTable *group_entries(const Encoder *encoder)
{
    VfArena *arena = encoder->session->arena;
    GHashTable *entries_by_scope = g_hash_table_new(NULL, NULL);

    GHashTableIter iter;
    gpointer key = NULL;
    g_hash_table_iter_init(&iter, encoder->resolver->crate->entries);
    while (g_hash_table_iter_next(&iter, &key, NULL)) {
        const Entry *entry = key;
        if (!binds_name(entry))
            continue;

        VfList *entries = g_hash_table_lookup(entries_by_scope, entry->scope);
        if (!entries) {
            entries = VF_NEW(arena, VfList);
            g_hash_table_insert(entries_by_scope, (void *)entry->scope, entries);
        }
        vf_list_push(arena, entries, entry);
    }
    return entries_by_scope;
}

static void add_procedural_macro(Encoder *encoder, const Def *crate, Symbol name)
{
    const char *key = KEY(encoder, "n" DEF_ID_FORMAT " %s", id_of(encoder, crate), name);
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        guint64 public_macro = ID_PROCEDURAL_MACRO * 2 + 1;
        store_add_to_key(encoder->store, key, ns == NS_MACRO ? public_macro : ID_NONE);
    }
}

void write_keys(Encoder *encoder, const char *link_name, VfList procedural_macros)
{
    EACH (Node, crate, encoder->root->node->list) {
        Symbol name = crate->name.text;
        add_name(encoder, encoder->root, name, link_name ? link_name : name);

        EACH (const char, macro, procedural_macros)
            add_procedural_macro(encoder, node_def(encoder->session, crate), macro);
    }

    g_autoptr(GHashTable) entries_by_scope = group_entries(encoder);
    for (guint i = FIRST_RECORD; i < encoder->defs->len; i++) {
        Def *def = encoder->defs->pdata[i];
        if (def->kind != DEF_ITEM)
            continue;

        add_item(encoder, def);
        if (def->node->list.len > 0 && def->node->kind != N_FN)
            add_names(encoder, entries_by_scope, def);
    }
}
