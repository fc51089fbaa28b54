#include "hir.h"

#include <string.h>

typedef struct {
    Hir *hir;
    HirDef *item;
    int body_depth, closures, opaques;
} Indexer;

static HirDef *def_at(Hir *hir, const Dump *id)
{
    gpointer key = GINT_TO_POINTER(def_id_local_index(dump_text(id)));
    HirDef *def = g_hash_table_lookup(hir->defs, key);
    if (def)
        return def;
    def = VF_NEW(hir->arena, HirDef);
    const char *path = def_id_read(hir->arena, dump_text(id)).path;
    const char *below = path ? strstr(path, "::") : NULL;
    def->path = below ? below + strlen("::") : "";
    const char *name = below ? g_strrstr(path, "::") + strlen("::") : "";
    def->name = vf_arena_strndup(hir->arena, name, strcspn(name, "#"));
    g_hash_table_insert(hir->defs, key, def);
    return def;
}

static HirDef *add_part(Indexer *indexer, const Dump *node, int ordinal)
{
    HirDef *def = def_at(indexer->hir, dump_get(node, "def_id"));
    def->node = node;
    def->parent = indexer->item;
    def->ordinal = ordinal;
    return def;
}

static void add_constructor(Hir *hir, const Dump *data, HirDef *def)
{
    int index = def_id_local_index(dump_text(dump_last(data)));
    if (index >= 0)
        g_hash_table_insert(hir->defs, GINT_TO_POINTER(index), def);
}

static void index_variant(Indexer *indexer, const Dump *node)
{
    if (!dump_get(node, "def_id"))
        return;
    HirDef *variant = add_part(indexer, node, (int)indexer->item->members.len);
    vf_list_push(indexer->hir->arena, &indexer->item->members, variant);
    add_constructor(indexer->hir, dump_get(node, "data"), variant);
}

static void index_param(Indexer *indexer, const Dump *node)
{
    if (dump_is(dump_get(node, "kind"), "Lifetime"))
        return;
    HirDef *param = add_part(indexer, node, (int)indexer->item->params.len);
    param->name = ident_name(indexer->hir->arena, dump_path(node, "name.0"));
    vf_list_push(indexer->hir->arena, &indexer->item->params, param);
}

/* The coroutine in an `async fn` is not the program's own. That in an async closure shares its
 * place. */
static void index_closure(Indexer *indexer, const Dump *node)
{
    const Dump *source = dump_path(node, "kind.0.1");
    if (dump_get(node, "def_id") && (!source || dump_is(source, "Block")))
        add_part(indexer, node, indexer->closures++);
    else if (dump_is(source, "Closure"))
        add_part(indexer, node, indexer->closures - 1);
}

static void index_opaque(Indexer *indexer, const Dump *node)
{
    add_part(indexer, node, indexer->opaques++);
}

static void index_expr(Indexer *indexer, const Dump *node)
{
    if (dump_get(node, "hir_id"))
        g_hash_table_insert(indexer->hir->nodes, hir_id_key(dump_get(node, "hir_id")),
                            (void *)node);
}

static void index_binding(Indexer *indexer, const Dump *node)
{
    g_hash_table_insert(indexer->hir->nodes, hir_id_key(dump_at(node, 1)), (void *)node);
}

static void index_member(Indexer *indexer, const Dump *node)
{
    HirDef *member = def_at(indexer->hir, dump_get(node, "owner_id"));
    if (indexer->body_depth == 0)
        vf_list_push(indexer->hir->arena, &indexer->item->members, member);
    if (dump_is(node, "TraitItemId") || dump_is(node, "ImplItemId"))
        member->parent = indexer->item;
}

static bool index_node(const Dump *node, void *data);

/* A body is walked where it is used, so that closures are counted in source order. */
static void index_body(Indexer *indexer, const Dump *node)
{
    indexer->body_depth++;
    dump_walk(g_hash_table_lookup(indexer->hir->bodies, hir_id_key(node)), index_node, indexer);
    indexer->body_depth--;
}

typedef struct {
    const char *name;
    void (*index)(Indexer *indexer, const Dump *node);
} IndexRule;

static const IndexRule RULES[] = {
    {"Expr", index_expr},         {"Binding", index_binding},      {"BodyId", index_body},
    {"Variant", index_variant},   {"GenericParam", index_param},   {"Closure", index_closure},
    {"OpaqueTy", index_opaque},   {"ItemId", index_member},        {"TraitItemId", index_member},
    {"ImplItemId", index_member}, {"ForeignItemId", index_member},
};

static bool index_node(const Dump *node, void *data)
{
    const IndexRule *rule = node->bracket ? DUMP_ROW(node, RULES) : NULL;
    if (rule)
        rule->index(data, node);
    return true;
}

static const Dump *find_generics(const HirDef *item)
{
    const Dump *generics = dump_get(item->node, "generics");
    generics = generics ? generics : dump_find(item->kind, "Generics");
    return generics ? generics : dump_path(item->kind, "0.generics");
}

static void index_owner(Hir *hir, const Dump *owner)
{
    const Dump *node = dump_path(owner, "node.node");
    bool is_root = dump_is(node, "Crate");
    const Dump *id = dump_path(node, "0.owner_id");
    if (!is_root && !id)
        return;
    HirDef *item = def_at(hir, is_root ? &(Dump){.text = "DefId(0:0 ~ crate[])"} : id);
    item->node = node->first;
    item->kind = dump_get(item->node, "kind");
    item->generics = find_generics(item);
    if (is_root)
        hir->root = item;
    else
        vf_list_push(hir->arena, &hir->items, item);

    DUMP_EACH (body, dump_get(owner, "bodies"))
        g_hash_table_insert(hir->bodies, hir_id_key(dump_path(body, "value.hir_id")), (void *)body);
    if (dump_is(item->kind, "Struct")) {
        add_constructor(hir, dump_find(item->kind, "Tuple"), item);
        add_constructor(hir, dump_find(item->kind, "Unit"), item);
    }
    dump_walk(item->node, index_node, &(Indexer){hir, item});
}

static bool find_owners(const Dump *node, void *hir)
{
    if (!g_str_has_suffix(node->text, "OwnerNodes"))
        return true;
    index_owner(hir, node);
    return false;
}

/* The rest of a path after its last impl, or NULL. */
static const char *below_impl(const char *path)
{
    const char *impl = g_strrstr(path, "{impl#");
    const char *end = impl ? strstr(impl, "::") : NULL;
    return end ? end + strlen("::") : NULL;
}

static void index_type(Hir *hir, HirDef *item)
{
    static const char *const kinds[] = {"Struct", "Enum", "Union", "Trait", NULL};
    if (!g_strv_contains(kinds, dump_text(item->kind)))
        return;
    const char *below = below_impl(item->path);
    if (!below) {
        g_hash_table_insert(hir->types, (void *)item->path, item);
        return;
    }
    if (!g_hash_table_contains(hir->impl_types, below))
        g_hash_table_insert(hir->impl_types, (void *)below, VF_NEW(hir->arena, VfList));
    vf_list_push(hir->arena, g_hash_table_lookup(hir->impl_types, below), item);
}

Hir *hir_index(VfArena *arena, const Dump *dump)
{
    g_autoptr(Hir) hir = VF_NEW(arena, Hir);
    *hir = (Hir){.arena = arena,
                 .defs = g_hash_table_new(NULL, NULL),
                 .nodes = g_hash_table_new(NULL, NULL),
                 .bodies = g_hash_table_new(NULL, NULL),
                 .types = g_hash_table_new(g_str_hash, g_str_equal),
                 .impl_types = g_hash_table_new(g_str_hash, g_str_equal)};
    dump_walk(dump, find_owners, hir);
    for (guint i = 0; i < hir->items.len; i++)
        index_type(hir, hir->items.at[i]);
    return hir->root ? g_steal_pointer(&hir) : NULL;
}

void hir_free(Hir *hir)
{
    g_hash_table_unref(hir->defs);
    g_hash_table_unref(hir->nodes);
    g_hash_table_unref(hir->bodies);
    g_hash_table_unref(hir->types);
    g_hash_table_unref(hir->impl_types);
}

const HirDef *hir_def(const Hir *hir, int index)
{
    return index < 0 ? NULL : g_hash_table_lookup(hir->defs, GINT_TO_POINTER(index));
}

const Dump *hir_node(const Hir *hir, gpointer id)
{
    return id ? g_hash_table_lookup(hir->nodes, id) : NULL;
}

const Dump *hir_body(const Hir *hir, const Dump *node)
{
    DUMP_EACH (child, node) {
        if (dump_is(child, "BodyId"))
            return g_hash_table_lookup(hir->bodies, hir_id_key(child));
        bool wraps = dump_is(child, "Some") || dump_is(child, "Provided") || dump_is(child, "Body");
        const Dump *body = wraps ? hir_body(hir, child) : NULL;
        if (body)
            return body;
    }
    return NULL;
}

/* THIR spells an impl by its header, which we can't match with its number. But a type inside an
 * impl can be named only there, so among namesakes it is the one in the user's own impl. */
static const HirDef *choose_namesake(const VfList *namesakes, const HirDef *user)
{
    for (guint i = 0; i < namesakes->len; i++) {
        const HirDef *type = namesakes->at[i];
        if (namesakes->len == 1 ||
            strncmp(type->path, user->path, below_impl(type->path) - type->path) == 0)
            return type;
    }
    return NULL;
}

const HirDef *hir_type_named(const Hir *hir, const char *path, const HirDef *user)
{
    const HirDef *type = g_hash_table_lookup(hir->types, path);
    for (const char *at = strstr(path, "::"); at && !type; at = strstr(at + 1, "::")) {
        const VfList *namesakes = g_hash_table_lookup(hir->impl_types, at + strlen("::"));
        type = namesakes ? choose_namesake(namesakes, user) : NULL;
    }
    return type;
}

int hir_inherited_params(const HirDef *item)
{
    if (item->parent)
        return hir_inherited_params(item->parent) + (int)item->parent->params.len;
    return dump_is(item->kind, "Trait");
}

const Dump *hir_impl_trait(const HirDef *impl)
{
    const Dump *header = dump_some(dump_path(impl->kind, "0.of_trait"));
    return dump_is(header, "TraitRef") ? header : dump_get(header, "trait_ref");
}

const Dump *hir_res(const Dump *node)
{
    if (dump_is(dump_get(node, "kind"), "Path"))
        node = dump_path(node, "kind.0");
    return dump_is(node, "Resolved") ? dump_path(node, "1.res") : NULL;
}

const Dump *hir_qpath(const Dump *node)
{
    while (dump_get(node, "kind"))
        node = dump_path(node, "kind.0");
    return node;
}

const HirDef *hir_res_def(const Hir *hir, const Dump *res)
{
    return hir_def(hir, def_id_local_index(dump_text(dump_at(res, dump_is(res, "Def")))));
}
