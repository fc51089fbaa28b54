/* Items, from the crate's root down. */
#include "lowering.h"

static RrNode *declare(const Lowering *l, RrKind kind, const HirDef *def)
{
    RrNode *node = NODE(l, kind, {RR_F_DEF, rr_def(l->arena, def)});
    return rr_has(node, RR_F_NAME) ? rr_set_text(node, RR_F_NAME, def->name) : node;
}

static RrNode *with_members(const Lowering *l, RrNode *node)
{
    for (guint i = 0; i < l->item->members.len; i++) {
        RrNode *member = lower_item(l, l->item->members.at[i]);
        if (member)
            rr_push(l->arena, node, RR_F_ITEMS, member);
    }
    return node;
}

static RrNode *lower_module(const Lowering *l)
{
    return with_members(l, declare(l, RR_MOD, l->item));
}

static RrNode *with_fields(const Lowering *l, RrNode *node, const Dump *data)
{
    if (!dump_is(data, "Struct"))
        rr_set_text(node, RR_F_SHAPE, dump_is(data, "Tuple") ? "tuple" : "unit");
    DUMP_EACH (field, dump_at(data, 0)) {
        if (!dump_is(field, "FieldDef"))
            continue;
        RrNode *def = NODE(l, RR_FIELD_DEF, {RR_F_TY, lower_hir_ty(l, dump_get(field, "ty"))});
        rr_set_text(def, RR_F_NAME, ident_name(l->arena, dump_get(field, "ident")));
        rr_push(l->arena, node, RR_F_FIELDS, set_span(l, def, field));
    }
    return node;
}

static RrNode *declare_type(const Lowering *l, RrKind kind)
{
    RrNode *node = lower_generics(l, declare(l, kind, l->item));
    VfList hints = program_repr(l->program, l->item);
    for (guint i = 0; i < hints.len; i++)
        rr_push(l->arena, node, RR_F_REPR, text_node(l, hints.at[i]));
    return node;
}

static RrNode *lower_struct(const Lowering *l)
{
    const Dump *kind = l->item->kind;
    RrNode *node = declare_type(l, dump_is(kind, "Union") ? RR_UNION : RR_STRUCT);
    DUMP_EACH (data, kind)
        if (dump_is(data, "Struct") || dump_is(data, "Tuple") || dump_is(data, "Unit"))
            return with_fields(l, node, data);
    return placeholder(l, "struct of an unknown shape");
}

static RrNode *lower_enum(const Lowering *l)
{
    RrNode *node = declare_type(l, RR_ENUM);
    for (guint i = 0; i < l->item->members.len; i++) {
        const HirDef *def = l->item->members.at[i];
        RrNode *variant = with_fields(l, declare(l, RR_VARIANT, def), dump_get(def->node, "data"));
        rr_set(variant, RR_F_DISCRIMINANT, lower_body(l, dump_path(def->node, "disr_expr.0")));
        rr_push(l->arena, node, RR_F_VARIANTS, set_span(l, variant, def->node));
    }
    return node;
}

static RrNode *lower_trait(const Lowering *l)
{
    RrNode *node = lower_generics(l, declare(l, RR_TRAIT, l->item));
    const Dump *generics = l->item->generics;
    rr_set_number(node, RR_F_UNSAFE, dump_find(l->item->kind, "Unsafe") != NULL);
    rr_set_list(l->arena, node, RR_F_BOUNDS, lower_bounds(l, generics ? generics->next : NULL));
    return with_members(l, node);
}

static RrNode *lower_impl(const Lowering *l)
{
    const Dump *impl = l->item->kind->first, *trait = hir_impl_trait(l->item);
    RrNode *node = lower_generics(l, declare(l, RR_IMPL, l->item));
    rr_set_number(node, RR_F_UNSAFE,
                  dump_is(dump_get(impl, "safety"), "Unsafe") ||
                      dump_is(dump_path(impl, "of_trait.0.safety"), "Unsafe"));
    rr_set(node, RR_F_TRAIT, trait ? lower_trait_ref(l, trait) : NULL);
    rr_set(node, RR_F_SELF_TY, lower_hir_ty(l, dump_get(impl, "self_ty")));
    return with_members(l, node);
}

static RrNode *lower_alias(const Lowering *l)
{
    const Dump *kind = l->item->kind, *ty = dump_find(kind, "Ty");
    RrNode *node = lower_generics(l, declare(l, RR_TYPE_ALIAS, l->item));
    if (ty)
        return rr_set(node, RR_F_TY, lower_hir_ty(l, ty));
    return rr_set_list(l->arena, node, RR_F_BOUNDS, lower_bounds(l, kind->first));
}

static RrNode *lower_value(const Lowering *l)
{
    const Dump *kind = l->item->kind;
    RrNode *node = declare(l, dump_is(kind, "Static") ? RR_STATIC : RR_CONST, l->item);
    if (dump_find(kind, "Mut"))
        rr_set_number(node, RR_F_MUTABLE, true);
    rr_set(node, RR_F_TY, lower_hir_ty(l, dump_find(kind, "Ty")));
    return rr_set(node, RR_F_BODY, lower_body(l, kind));
}

static RrNode *lower_extern_block(const Lowering *l)
{
    const char *abi = lower_abi(l, dump_get(l->item->kind, "abi"));
    return with_members(l, rr_set_text(rr_node(l->arena, RR_EXTERN), RR_F_ABI, abi ? abi : "Rust"));
}

typedef struct {
    const char *name;
    RrNode *(*lower)(const Lowering *l); /* NULL: it prints nothing */
} ItemRule;

static const ItemRule RULES[] = {
    {"Fn", lower_function},  {"Mod", lower_module},    {"Struct", lower_struct},
    {"Union", lower_struct}, {"Enum", lower_enum},     {"Trait", lower_trait},
    {"Impl", lower_impl},    {"TyAlias", lower_alias}, {"Type", lower_alias},
    {"Const", lower_value},  {"Static", lower_value},  {"ForeignMod", lower_extern_block},
    {"Use", NULL},           {"ExternCrate", NULL},    {"Macro", NULL},
};

RrNode *lower_item(const Lowering *outer, const HirDef *item)
{
    Lowering l = *outer;
    l.item = item;
    l.trait_args = NULL;
    l.targets = NULL;
    const ItemRule *rule = DUMP_ROW(item->kind, RULES);
    if (rule && !rule->lower)
        return NULL;
    if (is_derived(item))
        return record_derive(&l, item);
    const Expansion *call = program_library_call(l.program, item->node);
    if (call && call->is_derive)
        return NULL;
    if (call && g_str_equal(call->name, "thread_local") && dump_is(item->kind, "Const"))
        call = NULL;
    RrNode *node = call   ? placeholder(&l, "item from the macro %s", call->name)
                   : rule ? rule->lower(&l)
                          : placeholder(&l, "item %s", dump_text(item->kind));
    g_hash_table_insert(l.shown, (void *)item, node);
    return set_span(&l, node, item->node);
}

/* A body's types are printed as inferred, so nothing leads to an item in `[u8; { struct S; 1 }]`.
 */
static bool has_hidden_item(const Lowering *l)
{
    for (guint i = 0; i < l->hir->items.len; i++) {
        const HirDef *item = l->hir->items.at[i];
        const ItemRule *rule = DUMP_ROW(item->kind, RULES);
        if (!item->parent && rule && rule->lower && !g_hash_table_contains(l->shown, item) &&
            !is_derived(item) && !program_library_call(l->program, item->node))
            return true;
    }
    return false;
}

Lowering lowering_start(Program *program, Library *library)
{
    return (Lowering){.arena = program->compiler->arena,
                      .program = program,
                      .hir = program->hir,
                      .library = library,
                      .shown = g_hash_table_new(NULL, NULL),
                      .externals = g_hash_table_new(g_str_hash, g_str_equal),
                      .callees = g_hash_table_new(g_str_hash, g_str_equal),
                      .missed = g_hash_table_new(g_str_hash, g_str_equal),
                      .derives = g_hash_table_new(NULL, NULL),
                      .item = program->hir->root};
}

void lowering_clear(Lowering *l)
{
    GHashTable *tables[] = {l->shown, l->externals, l->callees, l->missed, l->derives};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
}

static RrNode *lower_root(Lowering *l)
{
    RrNode *root = with_members(l, declare(l, RR_ROOT, l->item));
    if (has_hidden_item(l))
        rr_push(l->arena, root, RR_F_ITEMS, placeholder(l, "item inside code that is not shown"));
    return root;
}

static gboolean is_key_of(gpointer key, gpointer value G_GNUC_UNUSED, gpointer table)
{
    return g_hash_table_contains(table, key);
}

/* In `words.map(str::trim)` the call's type holds the function before its path is met. A second
 * pass knows every path. */
RrNode *lower_program(Program *program, Library *library)
{
    g_auto(Lowering) first = lowering_start(program, library);
    RrNode *root = lower_root(&first);
    if (!g_hash_table_find(first.missed, is_key_of, first.callees))
        return root;
    g_auto(Lowering) second = lowering_start(program, library);
    g_hash_table_unref(second.callees);
    second.callees = g_hash_table_ref(first.callees);
    return lower_root(&second);
}
