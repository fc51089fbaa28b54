/* Builds the HIR index. The dump has one entry for each owner, which is the crate or an item:
 *
 *     DefId(0:3 ~ fixture[77df]::main) => OwnerNodes {
 *         node: ParentedNode {
 *             node: Item(Item { owner_id: DefId(0:3 ~ …), kind: Fn { body: BodyId { … }, … } }),
 *         },
 *         bodies: { 2: Body { params: […], value: Expr { hir_id: HirId(…), … } } },
 *     }
 *
 * An item refers to the items inside it only by their ids, and to its bodies by a BodyId. */
#include "hir.h"

#include <string.h>

/* The state of the walk over one owner. */
typedef struct {
    Hir *hir;
    HirDef *item;
    int body_depth;
    int closure_count;
    int opaque_count;
} Indexer;

static bool index_node(const Dump *node, void *indexer);

/* Sets the path and the name from a path such as "fixture::m::f". The crate's own are empty. */
static void name_def(VfArena *arena, HirDef *def, const char *full_path)
{
    const char *first_separator = full_path ? strstr(full_path, "::") : NULL;
    if (!first_separator) {
        def->path = "";
        def->name = "";
        return;
    }

    def->path = first_separator + strlen("::");
    /* rustc tells items of one name apart by a suffix, as in "f#1". */
    const char *name = g_strrstr(full_path, "::") + strlen("::");
    def->name = vf_arena_strndup(arena, name, strcspn(name, "#"));
}

/* An id may be mentioned before its entry is read, so the first mention makes the HirDef. */
static HirDef *get_or_add_def(Hir *hir, const Dump *id)
{
    gpointer key = GINT_TO_POINTER(def_id_local_index(dump_text(id)));
    HirDef *def = g_hash_table_lookup(hir->defs, key);
    if (def)
        return def;

    def = VF_NEW(hir->arena, HirDef);
    name_def(hir->arena, def, def_id_read(hir->arena, dump_text(id)).path);
    g_hash_table_insert(hir->defs, key, def);
    return def;
}

/* Adds a part of the current item that has a DefId but is not an owner. */
static HirDef *add_part(Indexer *indexer, const Dump *node, int ordinal)
{
    HirDef *def = get_or_add_def(indexer->hir, dump_get(node, "def_id"));
    def->node = node;
    def->parent = indexer->item;
    def->ordinal = ordinal;
    return def;
}

/* Makes a constructor's DefId lead to its struct or variant. `data` is
 * `Tuple([fields], HirId(…), DefId(…))` or `Unit(HirId(…), DefId(…))`. */
static void add_constructor(Hir *hir, const Dump *data, HirDef *def)
{
    int index = def_id_local_index(dump_text(dump_last(data)));
    if (index >= 0)
        g_hash_table_insert(hir->defs, GINT_TO_POINTER(index), def);
}

/* `Variant { ident: A#0, def_id: DefId(…), data: Unit(…), … }` */
static void index_variant(Indexer *indexer, const Dump *node)
{
    if (!dump_get(node, "def_id"))
        return;

    HirDef *variant = add_part(indexer, node, (int)indexer->item->members.len);
    vf_list_push(indexer->hir->arena, &indexer->item->members, variant);
    add_constructor(indexer->hir, dump_get(node, "data"), variant);
}

/* `GenericParam { def_id: DefId(…), name: Plain(T#0), kind: Type { … }, … }` */
static void index_param(Indexer *indexer, const Dump *node)
{
    if (dump_is(dump_get(node, "kind"), "Lifetime"))
        return;

    HirDef *param = add_part(indexer, node, (int)indexer->item->params.len);
    param->name = ident_name(indexer->hir->arena, dump_path(node, "name.0"));
    vf_list_push(indexer->hir->arena, &indexer->item->params, param);
}

/* `Closure { def_id: DefId(…), kind: KIND, … }`. A coroutine's KIND is
 * `Coroutine(Desugared(Async, SOURCE))`, where SOURCE says what the program wrote:
 *
 *     Block    an `async` block, which is numbered like a closure
 *     Closure  the body of an async closure, which shares that closure's number
 *     Fn       the body of an `async fn`, which gets no number
 */
static void index_closure(Indexer *indexer, const Dump *node)
{
    const Dump *source = dump_path(node, "kind.0.1");
    bool has_own_number = !source || dump_is(source, "Block");

    if (dump_get(node, "def_id") && has_own_number) {
        add_part(indexer, node, indexer->closure_count);
        indexer->closure_count++;
    } else if (dump_is(source, "Closure")) {
        add_part(indexer, node, indexer->closure_count - 1);
    }
}

static void index_opaque(Indexer *indexer, const Dump *node)
{
    add_part(indexer, node, indexer->opaque_count);
    indexer->opaque_count++;
}

static void index_expr(Indexer *indexer, const Dump *node)
{
    /* A macro's fragment has a kind of this name too. */
    const Dump *id = dump_optional(node, "hir_id");
    if (id)
        g_hash_table_insert(indexer->hir->nodes, hir_id_key(id), (void *)node);
}

/* `Binding(BindingMode(…), HirId(…), x#0, None)` */
static void index_binding(Indexer *indexer, const Dump *node)
{
    g_hash_table_insert(indexer->hir->nodes, hir_id_key(dump_at(node, 1)), (void *)node);
}

/* `ItemId { owner_id: DefId(…) }`. An item that is declared inside a body is not a member. */
static void index_member(Indexer *indexer, const Dump *node)
{
    HirDef *member = get_or_add_def(indexer->hir, dump_get(node, "owner_id"));
    if (indexer->body_depth == 0)
        vf_list_push(indexer->hir->arena, &indexer->item->members, member);
    if (dump_is(node, "TraitItemId") || dump_is(node, "ImplItemId"))
        member->parent = indexer->item;
}

/* A body is walked where its BodyId stands, so that closures are counted in source order. */
static void index_body(Indexer *indexer, const Dump *body_id)
{
    const Dump *body = g_hash_table_lookup(indexer->hir->bodies, hir_id_key(body_id));
    indexer->body_depth++;
    dump_walk(body, index_node, indexer);
    indexer->body_depth--;
}

typedef struct {
    const char *name;
    void (*index)(Indexer *indexer, const Dump *node);
} IndexRule;

static const IndexRule INDEX_RULES[] = {
    {.name = "Expr", .index = index_expr},
    {.name = "Binding", .index = index_binding},
    {.name = "BodyId", .index = index_body},
    {.name = "Variant", .index = index_variant},
    {.name = "GenericParam", .index = index_param},
    {.name = "Closure", .index = index_closure},
    {.name = "OpaqueTy", .index = index_opaque},
    {.name = "ItemId", .index = index_member},
    {.name = "TraitItemId", .index = index_member},
    {.name = "ImplItemId", .index = index_member},
    {.name = "ForeignItemId", .index = index_member},
};

static bool index_node(const Dump *node, void *indexer)
{
    /* The same words occur as plain values, such as the `Variant` in `Ctor(Variant, Fn)`. */
    if (!node->bracket)
        return true;

    const IndexRule *rule = DUMP_ROW(node, INDEX_RULES);
    if (rule)
        rule->index(indexer, node);
    return true;
}

/* Where the generics are depends on the kind of item and on the release. */
static const Dump *find_generics(const HirDef *item)
{
    const Dump *generics = dump_optional(item->node, "generics");
    if (!generics)
        generics = dump_find(item->kind, "Generics");
    if (!generics)
        generics = dump_optional(item->kind, "0.generics");
    return generics;
}

static void index_owner(Hir *hir, const Dump *owner)
{
    /* The crate's node doesn't spell its own id. */
    static const Dump crate_id = {.text = "DefId(0:0 ~ crate[])"};

    const Dump *node = dump_path(owner, "node.node");
    bool is_root = dump_is(node, "Crate");
    const Dump *id = is_root ? &crate_id : dump_path(node, "0.owner_id");
    if (!id)
        return;

    HirDef *item = get_or_add_def(hir, id);
    item->node = node->first;
    if (!is_root)
        item->kind = dump_get(item->node, "kind");
    item->generics = find_generics(item);
    if (is_root)
        hir->root = item;
    else
        vf_list_push(hir->arena, &hir->items, item);

    /* A BodyId is the HirId of the body's value. */
    DUMP_EACH (body, dump_get(owner, "bodies"))
        g_hash_table_insert(hir->bodies, hir_id_key(dump_path(body, "value.hir_id")), (void *)body);

    if (dump_is(item->kind, "ExternCrate"))
        vf_list_push(hir->arena, &hir->extern_crates, item);
    if (dump_is(item->kind, "Struct")) {
        add_constructor(hir, dump_find(item->kind, "Tuple"), item);
        add_constructor(hir, dump_find(item->kind, "Unit"), item);
    }

    Indexer indexer = {.hir = hir, .item = item};
    dump_walk(item->node, index_node, &indexer);
}

static bool find_owners(const Dump *node, void *hir)
{
    if (!g_str_has_suffix(node->text, "OwnerNodes"))
        return true;

    index_owner(hir, node);
    return false;
}

/* THIR gives types and traits by path alone, so they must be found by path. */
static void index_type_by_path(Hir *hir, HirDef *item)
{
    static const char *const kinds[] = {"Struct", "Enum", "Union", "Trait", NULL};
    if (!g_strv_contains(kinds, dump_text(item->kind)))
        return;

    const char *path_below_impl = hir_path_below_impl(item->path);
    if (!path_below_impl) {
        g_hash_table_insert(hir->types, (void *)item->path, item);
        return;
    }

    VfList *candidates = g_hash_table_lookup(hir->impl_types, path_below_impl);
    if (!candidates) {
        candidates = VF_NEW(hir->arena, VfList);
        g_hash_table_insert(hir->impl_types, (void *)path_below_impl, candidates);
    }
    vf_list_push(hir->arena, candidates, item);
}

Hir *hir_index(VfArena *arena, const Dump *dump)
{
    g_autoptr(Hir) hir = VF_NEW(arena, Hir);
    *hir = (Hir){
        .arena = arena,
        .defs = g_hash_table_new(NULL, NULL),
        .nodes = g_hash_table_new(NULL, NULL),
        .bodies = g_hash_table_new(NULL, NULL),
        .types = g_hash_table_new(g_str_hash, g_str_equal),
        .impl_types = g_hash_table_new(g_str_hash, g_str_equal),
    };

    dump_walk(dump, find_owners, hir);
    if (!hir->root)
        return NULL;

    for (guint i = 0; i < hir->items.len; i++)
        index_type_by_path(hir, hir->items.at[i]);
    return g_steal_pointer(&hir);
}

void hir_free(Hir *hir)
{
    g_hash_table_unref(hir->defs);
    g_hash_table_unref(hir->nodes);
    g_hash_table_unref(hir->bodies);
    g_hash_table_unref(hir->types);
    g_hash_table_unref(hir->impl_types);
}
