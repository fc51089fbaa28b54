/* Items: which of them Sage lists, in what order, and with what numbers. */
#include "internal.h"

/* Sage lists a module's items flat, with those declared inside impls, traits and bodies. */
typedef struct {
    Sage *sage;
    VfList items;
} Listing;

static void list_item(Listing *listing, const HirDef *item);

/* Lists the items that are declared below a node, in its bodies too. */
static bool list_nested(const Dump *node, void *data)
{
    Listing *listing = data;
    const Hir *hir = listing->sage->lowering->hir;

    if (dump_is(node, "BodyId")) {
        const Dump *body = g_hash_table_lookup(hir->bodies, hir_id_key(node));
        dump_walk(body, list_nested, listing);
    } else if (dump_is(node, "ItemId")) {
        int index = def_id_local_index(dump_text(dump_get(node, "owner_id")));
        list_item(listing, hir_def(hir, index));
    }
    return true;
}

/* Lists the item, then an impl's functions or a trait's types, then all nested items. */
static void list_item(Listing *listing, const HirDef *item)
{
    if (!item || is_derived(listing->sage->lowering->program, item))
        return;

    VfArena *arena = listing->sage->arena;
    vf_list_push(arena, &listing->items, item);
    /* A module gets a listing of its own. */
    if (dump_is(item->kind, "Mod"))
        return;

    bool is_impl = dump_is(item->kind, "Impl");
    VfList members = {0};
    if (is_impl || dump_is(item->kind, "Trait"))
        members = item->members;

    const char *listed_kind = is_impl ? "Fn" : "Type";
    for (guint i = 0; i < members.len; i++) {
        const HirDef *member = members.at[i];
        if (dump_is(member->kind, listed_kind))
            vf_list_push(arena, &listing->items, member);
    }

    dump_walk(item->node, list_nested, listing);
    for (guint i = 0; i < members.len; i++) {
        const HirDef *member = members.at[i];
        dump_walk(member->node, list_nested, listing);
    }
}

static VfList items_of(Sage *sage, const HirDef *module)
{
    Listing listing = {.sage = sage};
    for (guint i = 0; i < module->members.len; i++)
        list_item(&listing, module->members.at[i]);
    return listing.items;
}

static RrNode *new_item_node(Sage *sage, RrKind kind, const HirDef *item)
{
    RrNode *def = sage_def(sage, (Definition){.local = item});
    RrNode *node = NODE(sage->lowering, kind, {RR_F_DEF, def});
    rr_set_text(node, RR_F_NAME, item->name);

    /* The crate's root has no span. */
    if (item == sage->lowering->hir->root)
        return node;
    return set_span(sage->lowering, node, item->node);
}

static RrNode *convert_param(Sage *sage, const Dump *param)
{
    const Lowering *lowering = sage->lowering;
    RrNode *ty = sage_type_of(sage, thir_find(lowering->program->thir, param).node);
    RrNode *node = NODE(lowering, RR_PARAM, {RR_F_TY, ty});
    set_span(lowering, node, param);
    return sage_declare(sage, node, dump_get(param, "pat"));
}

static RrNode *convert_function(Sage *sage, const HirDef *item)
{
    RrNode *node = new_item_node(sage, RR_FN, item);
    const Dump *body = hir_body(sage->lowering->hir, item->kind);

    g_hash_table_remove_all(sage->locals);
    DUMP_EACH (param, dump_get(body, "params"))
        rr_push(sage->arena, node, RR_F_PARAMS, convert_param(sage, param));

    /* The body is coerced to the return type or, for `impl Trait`, to the type that it hides. */
    const Dump *value = dump_get(body, "value");
    rr_set(node, RR_F_RETURN_TY, sage_type_of(sage, typed_expr_of(sage->lowering, value).thir));
    return rr_set(node, RR_F_BODY, sage_expr(sage, value, SHOW_NONE));
}

/* `data` is `Struct { fields: [FieldDef { … }], … }`, `Tuple([FieldDef { … }], …)` or NULL. */
static void add_fields(Sage *sage, RrNode *node, const Dump *data)
{
    DUMP_EACH (field, dump_at(data, 0)) {
        if (!dump_is(field, "FieldDef"))
            continue;

        RrNode *ty = sage_field_type(sage, dump_get(field, "ty"));
        RrNode *def = NODE(sage->lowering, RR_FIELD_DEF, {RR_F_TY, ty});
        rr_set_text(def, RR_F_NAME, ident_name(sage->arena, dump_get(field, "ident")));
        set_span(sage->lowering, def, field);
        rr_push(sage->arena, node, RR_F_FIELDS, def);
    }
}

static RrNode *convert_struct(Sage *sage, const HirDef *item)
{
    RrNode *node = new_item_node(sage, RR_STRUCT, item);
    add_fields(sage, node, dump_find(item->kind, "Struct"));
    add_fields(sage, node, dump_find(item->kind, "Tuple"));
    return node;
}

static RrNode *convert_enum(Sage *sage, const HirDef *item)
{
    RrNode *node = new_item_node(sage, RR_ENUM, item);
    for (guint i = 0; i < item->members.len; i++)
        rr_push(sage->arena, node, RR_F_VARIANTS,
                new_item_node(sage, RR_VARIANT, item->members.at[i]));
    return node;
}

static RrNode *convert_module(Sage *sage, const HirDef *module);

typedef struct {
    const char *name;
    RrNode *(*convert)(Sage *sage, const HirDef *item); /* NULL: it prints nothing */
} ItemRule;

/* The kinds of item that Sage gives a number. */
static const ItemRule ITEM_RULES[] = {
    {.name = "Mod", .convert = convert_module},    {.name = "Fn", .convert = convert_function},
    {.name = "Struct", .convert = convert_struct}, {.name = "Enum", .convert = convert_enum},
    {.name = "TyAlias", .convert = NULL},          {.name = "Type", .convert = NULL},
};

static RrNode *convert_module(Sage *sage, const HirDef *module)
{
    bool is_root = module == sage->lowering->hir->root;
    RrNode *node = new_item_node(sage, is_root ? RR_ROOT : RR_MOD, module);

    VfList items = items_of(sage, module);
    for (guint i = 0; i < items.len; i++) {
        const HirDef *item = items.at[i];
        sage->lowering->item = item;
        const ItemRule *rule = DUMP_ROW(item->kind, ITEM_RULES);
        if (rule && rule->convert)
            rr_push(sage->arena, node, RR_F_ITEMS, rule->convert(sage, item));
    }
    return node;
}

/* Numbers the item and then what it holds, depth first. This is a pass of its own because a body
 * may refer to an item that comes later. */
static void assign_numbers(Sage *sage, const HirDef *item)
{
    guint number = g_hash_table_size(sage->numbers);
    g_hash_table_insert(sage->numbers, (void *)item, GUINT_TO_POINTER(number + 1));

    if (dump_is(item->kind, "Enum")) {
        for (guint i = 0; i < item->members.len; i++)
            assign_numbers(sage, item->members.at[i]);
    } else if (item == sage->lowering->hir->root || dump_is(item->kind, "Mod")) {
        VfList items = items_of(sage, item);
        for (guint i = 0; i < items.len; i++) {
            const HirDef *member = items.at[i];
            if (DUMP_ROW(member->kind, ITEM_RULES))
                assign_numbers(sage, member);
        }
    }
}

/* The table serves to look up the prefixes of longer paths. Items in different namespaces can share
 * a path, and then a module or trait is the one that a longer path goes through. */
static void index_paths(Sage *sage, VfList items)
{
    for (guint i = 0; i < items.len; i++) {
        HirDef *item = items.at[i];
        if (dump_is(item->kind, "Macro"))
            continue;

        bool takes_precedence = dump_is(item->kind, "Mod") || dump_is(item->kind, "Trait");
        if (takes_precedence || !g_hash_table_contains(sage->paths, item->path))
            g_hash_table_insert(sage->paths, (void *)item->path, item);
    }
}

RrNode *sage_root(Sage *sage)
{
    const Hir *hir = sage->lowering->hir;
    index_paths(sage, hir->items);
    assign_numbers(sage, hir->root);
    return convert_module(sage, hir->root);
}
