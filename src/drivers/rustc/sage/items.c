/* Items: which of them Sage lists, in what order, and with what numbers. */
#include "narrowing.h"

typedef struct {
    Sage *sage;
    VfList items;
} Listing;

static void list_item(Listing *listing, const HirDef *item);

static bool list_nested(const Dump *node, void *data)
{
    Listing *listing = data;
    const Hir *hir = listing->sage->l->hir;
    if (dump_is(node, "BodyId"))
        dump_walk(g_hash_table_lookup(hir->bodies, hir_id_key(node)), list_nested, listing);
    else if (dump_is(node, "ItemId"))
        list_item(listing, hir_def(hir, def_id_local_index(dump_text(dump_get(node, "owner_id")))));
    return true;
}

/* An impl's functions and a trait's types take its place. What its bodies hold comes after. */
static void list_item(Listing *listing, const HirDef *item)
{
    if (!item || is_derived(item))
        return;
    bool is_impl = dump_is(item->kind, "Impl"), is_trait = dump_is(item->kind, "Trait");
    VfList members = is_impl || is_trait ? item->members : (VfList){0};
    vf_list_push(listing->sage->arena, &listing->items, item);
    for (guint i = 0; i < members.len; i++)
        if (dump_is(((const HirDef *)members.at[i])->kind, is_impl ? "Fn" : "Type"))
            vf_list_push(listing->sage->arena, &listing->items, members.at[i]);
    if (!dump_is(item->kind, "Mod"))
        dump_walk(item->node, list_nested, listing);
    for (guint i = 0; i < members.len; i++)
        dump_walk(((const HirDef *)members.at[i])->node, list_nested, listing);
}

static VfList items_of(Sage *sage, const HirDef *module)
{
    Listing listing = {sage};
    for (guint i = 0; i < module->members.len; i++)
        list_item(&listing, module->members.at[i]);
    return listing.items;
}

static RrNode *declare(Sage *sage, RrKind kind, const HirDef *item)
{
    RrNode *node = NODE(sage->l, kind, {RR_F_DEF, sage_def(sage, (Definition){item})});
    return set_span(sage->l, rr_set_text(node, RR_F_NAME, item->name), item->node);
}

static RrNode *convert_function(Sage *sage, const HirDef *item)
{
    const Lowering *l = sage->l;
    RrNode *node = declare(sage, RR_FN, item);
    const Dump *body = hir_body(l->hir, item->kind), *value = dump_get(body, "value");
    g_hash_table_remove_all(sage->locals);
    DUMP_EACH (param, dump_get(body, "params")) {
        RrNode *ty = sage_type_of(sage, thir_find(l->program->thir, param).node);
        RrNode *typed = set_span(l, NODE(l, RR_PARAM, {RR_F_TY, ty}), param);
        rr_push(sage->arena, node, RR_F_PARAMS, sage_declare(sage, typed, dump_get(param, "pat")));
    }
    /* The body is coerced to the result's type, or to the one that hides behind it. */
    rr_set(node, RR_F_RETURN_TY, sage_type_of(sage, typed_expr_of(l, value).thir));
    return rr_set(node, RR_F_BODY, sage_expr(sage, value, SHOWS_NONE));
}

static void add_fields(Sage *sage, RrNode *node, const Dump *data)
{
    DUMP_EACH (field, dump_at(data, 0)) {
        if (!dump_is(field, "FieldDef"))
            continue;
        RrNode *def =
            NODE(sage->l, RR_FIELD_DEF, {RR_F_TY, sage_field_type(sage, dump_get(field, "ty"))});
        rr_set_text(def, RR_F_NAME, ident_name(sage->arena, dump_get(field, "ident")));
        rr_push(sage->arena, node, RR_F_FIELDS, set_span(sage->l, def, field));
    }
}

static RrNode *convert_struct(Sage *sage, const HirDef *item)
{
    RrNode *node = declare(sage, RR_STRUCT, item);
    add_fields(sage, node, dump_find(item->kind, "Struct"));
    add_fields(sage, node, dump_find(item->kind, "Tuple"));
    return node;
}

static RrNode *convert_enum(Sage *sage, const HirDef *item)
{
    RrNode *node = declare(sage, RR_ENUM, item);
    for (guint i = 0; i < item->members.len; i++)
        rr_push(sage->arena, node, RR_F_VARIANTS, declare(sage, RR_VARIANT, item->members.at[i]));
    return node;
}

static RrNode *convert_module(Sage *sage, const HirDef *module);

/* What takes a number. */
typedef struct {
    const char *name;
    RrNode *(*convert)(Sage *sage, const HirDef *item); /* NULL: it prints nothing */
} ItemRule;

static const ItemRule RULES[] = {
    {"Mod", convert_module}, {"Fn", convert_function}, {"Struct", convert_struct},
    {"Enum", convert_enum},  {"TyAlias", NULL},        {"Type", NULL},
};

static RrNode *convert_module(Sage *sage, const HirDef *module)
{
    RrNode *node = declare(sage, module == sage->l->hir->root ? RR_ROOT : RR_MOD, module);
    VfList items = items_of(sage, module);
    for (guint i = 0; i < items.len; i++) {
        const HirDef *item = sage->l->item = items.at[i];
        const ItemRule *rule = DUMP_ROW(item->kind, RULES);
        if (rule && rule->convert)
            rr_push(sage->arena, node, RR_F_ITEMS, rule->convert(sage, item));
    }
    return node;
}

static void number(Sage *sage, const HirDef *item)
{
    guint position = g_hash_table_size(sage->numbers) + 1;
    g_hash_table_insert(sage->numbers, (void *)item, GUINT_TO_POINTER(position));
    for (guint i = 0; dump_is(item->kind, "Enum") && i < item->members.len; i++)
        number(sage, item->members.at[i]);
    if (item != sage->l->hir->root && !dump_is(item->kind, "Mod"))
        return;
    VfList items = items_of(sage, item);
    for (guint i = 0; i < items.len; i++)
        if (DUMP_ROW(((const HirDef *)items.at[i])->kind, RULES))
            number(sage, items.at[i]);
}

/* Where namesakes share a path, the module or trait is the one that a longer path goes through. */
static void index_paths(Sage *sage, VfList items)
{
    for (guint i = 0; i < items.len; i++) {
        HirDef *item = items.at[i];
        if (dump_is(item->kind, "Mod") || dump_is(item->kind, "Trait") ||
            (!dump_is(item->kind, "Macro") && !g_hash_table_contains(sage->paths, item->path)))
            g_hash_table_insert(sage->paths, (void *)item->path, item);
    }
}

RrNode *sage_root(Sage *sage)
{
    const Hir *hir = sage->l->hir;
    index_paths(sage, hir->items);
    number(sage, hir->root);
    return convert_module(sage, hir->root);
}
