/* Items, from the crate's root down. Each function in RULES lowers the current item, `l->item`. */
#include "lowering.h"

/* A node that declares `def`, with its name if that kind of node has one. */
static RrNode *declare(const Lowering *l, RrKind kind, const HirDef *def)
{
    RrNode *node = NODE(l, kind, {RR_F_DEF, rr_def(l->arena, def)});
    if (rr_has(node, RR_F_NAME))
        rr_set_text(node, RR_F_NAME, def->name);
    return node;
}

static RrNode *declare_with_generics(const Lowering *l, RrKind kind)
{
    return lower_generics(l, declare(l, kind, l->item));
}

/* A struct, union or enum, without its fields or variants. */
static RrNode *declare_adt(const Lowering *l, RrKind kind)
{
    RrNode *node = declare_with_generics(l, kind);

    VfList hints = program_repr(l->program, l->item);
    for (guint i = 0; i < hints.len; i++)
        rr_push(l->arena, node, RR_F_REPR, text_node(l, hints.at[i]));
    return node;
}

static RrNode *add_members(const Lowering *l, RrNode *node)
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
    return add_members(l, declare(l, RR_MOD, l->item));
}

/* rustc's VariantData is Struct { fields, … }, Tuple(fields, …) or Unit(…). */
static bool is_variant_data(const Dump *node)
{
    return dump_is(node, "Struct") || dump_is(node, "Tuple") || dump_is(node, "Unit");
}

static RrNode *add_fields(const Lowering *l, RrNode *node, const Dump *variant_data)
{
    if (dump_is(variant_data, "Tuple"))
        rr_set_text(node, RR_F_SHAPE, "tuple");
    else if (!dump_is(variant_data, "Struct"))
        rr_set_text(node, RR_F_SHAPE, "unit");

    DUMP_EACH (hir_field, dump_at(variant_data, 0)) {
        if (!dump_is(hir_field, "FieldDef"))
            continue;

        RrNode *field = rr_node(l->arena, RR_FIELD_DEF);
        rr_set_text(field, RR_F_NAME, ident_name(l->arena, dump_get(hir_field, "ident")));
        rr_set(field, RR_F_TY, lower_hir_ty(l, dump_get(hir_field, "ty")));
        rr_set(field, RR_F_DEFAULT, lower_body(l, dump_path(hir_field, "default.0")));
        rr_push(l->arena, node, RR_F_FIELDS, set_span(l, field, hir_field));
    }
    return node;
}

static RrNode *lower_struct_or_union(const Lowering *l)
{
    const Dump *kind = l->item->kind;
    RrNode *node = declare_adt(l, dump_is(kind, "Union") ? RR_UNION : RR_STRUCT);

    /* Its position among the item's parts differs between releases. */
    DUMP_EACH (part, kind)
        if (is_variant_data(part))
            return add_fields(l, node, part);
    return placeholder(l, "struct of an unknown shape");
}

static RrNode *lower_variant(const Lowering *l, const HirDef *variant)
{
    RrNode *node = declare(l, RR_VARIANT, variant);
    add_fields(l, node, dump_get(variant->node, "data"));
    rr_set(node, RR_F_DISCRIMINANT, lower_body(l, dump_path(variant->node, "disr_expr.0")));
    return set_span(l, node, variant->node);
}

static RrNode *lower_enum(const Lowering *l)
{
    RrNode *node = declare_adt(l, RR_ENUM);
    for (guint i = 0; i < l->item->members.len; i++)
        rr_push(l->arena, node, RR_F_VARIANTS, lower_variant(l, l->item->members.at[i]));
    return node;
}

static RrNode *declare_with_supertraits(const Lowering *l, RrKind kind)
{
    RrNode *node = declare_with_generics(l, kind);
    rr_set_number(node, RR_F_CONST, dump_is(l->item->kind->first, "Const"));
    return rr_set_list(l->arena, node, RR_F_BOUNDS, lower_bounds(l, supertrait_bounds(l->item)));
}

static RrNode *lower_trait_alias(const Lowering *l)
{
    return declare_with_supertraits(l, RR_TRAIT_ALIAS);
}

/* Trait(constness, is_auto, safety, …), where `is_auto` is Yes or No. */
static RrNode *lower_trait(const Lowering *l)
{
    RrNode *node = declare_with_supertraits(l, RR_TRAIT);
    rr_set_number(node, RR_F_AUTO, dump_find(l->item->kind, "Yes") != NULL);
    rr_set_number(node, RR_F_UNSAFE, dump_find(l->item->kind, "Unsafe") != NULL);
    return add_members(l, node);
}

/* Older releases keep the safety with the impl, and newer ones with its trait. */
static bool is_unsafe_impl(const Dump *impl)
{
    const Dump *safety = dump_optional(impl, "safety");
    if (!safety)
        safety = dump_path(impl, "of_trait.0.safety");
    return dump_is(safety, "Unsafe");
}

static void set_unstable_impl_qualifiers(RrNode *node, const Dump *impl)
{
    /* Older releases have no header for the trait, and keep all of these with the impl. */
    const Dump *header = dump_path(impl, "of_trait.0");
    if (dump_is(header, "TraitRef"))
        header = impl;

    const Dump *constness = dump_optional(impl, "constness");
    if (!constness)
        constness = dump_get(header, "constness");
    bool is_const = dump_is(constness, "Const");
    bool is_negative = g_str_equal(dump_text(dump_get(header, "polarity")), "\"negative\"");
    rr_set_number(node, RR_F_CONST, is_const);
    rr_set_number(node, RR_F_NEGATIVE, is_negative);
    rr_set_number(node, RR_F_DEFAULT, dump_is(dump_get(header, "defaultness"), "Default"));
}

static RrNode *lower_impl(const Lowering *l)
{
    const Dump *impl = l->item->kind->first;
    const Dump *trait_ref = hir_impl_trait(l->item);

    RrNode *node = declare_with_generics(l, RR_IMPL);
    rr_set_number(node, RR_F_UNSAFE, is_unsafe_impl(impl));
    set_unstable_impl_qualifiers(node, impl);
    if (trait_ref)
        rr_set(node, RR_F_TRAIT, lower_trait_ref(l, trait_ref));
    rr_set(node, RR_F_SELF_TY, lower_hir_ty(l, dump_get(impl, "self_ty")));
    return add_members(l, node);
}

/* `type A = B;`, or in a trait `type A: Bounds;`. */
static RrNode *lower_type_alias(const Lowering *l)
{
    const Dump *kind = l->item->kind;
    const Dump *ty = dump_find(kind, "Ty");

    RrNode *node = declare_with_generics(l, RR_TYPE_ALIAS);
    if (ty)
        return rr_set(node, RR_F_TY, lower_hir_ty(l, ty));
    return rr_set_list(l->arena, node, RR_F_BOUNDS, lower_bounds(l, kind->first));
}

static RrNode *lower_const_or_static(const Lowering *l)
{
    const Dump *kind = l->item->kind;
    RrNode *node = declare(l, dump_is(kind, "Static") ? RR_STATIC : RR_CONST, l->item);
    if (node->kind == RR_CONST)
        lower_generics(l, node);

    if (dump_find(kind, "Mut"))
        rr_set_number(node, RR_F_MUTABLE, true);
    rr_set(node, RR_F_TY, lower_hir_ty(l, dump_find(kind, "Ty")));
    return rr_set(node, RR_F_BODY, lower_body(l, kind));
}

static RrNode *lower_extern_block(const Lowering *l)
{
    const char *abi = lower_abi(l, dump_get(l->item->kind, "abi"));
    RrNode *node = rr_node(l->arena, RR_EXTERN);
    rr_set_text(node, RR_F_ABI, abi ? abi : "Rust");
    return add_members(l, node);
}

/* rustc checks the operands in a body of its own making, which is one `asm` expression. */
static RrNode *lower_global_asm(const Lowering *l)
{
    RrNode *body = lower_body(l, l->item->kind);
    if (!body)
        return placeholder(l, "item GlobalAsm");
    return NODE(l, RR_GLOBAL_ASM, {RR_F_BODY, body});
}

typedef struct {
    const char *name;                    /* of a variant of ItemKind, TraitItemKind and so on */
    RrNode *(*lower)(const Lowering *l); /* NULL for a kind that prints nothing */
} ItemRule;

static const ItemRule RULES[] = {
    {.name = "Fn", .lower = lower_function},
    {.name = "Mod", .lower = lower_module},
    {.name = "Struct", .lower = lower_struct_or_union},
    {.name = "Union", .lower = lower_struct_or_union},
    {.name = "Enum", .lower = lower_enum},
    {.name = "Trait", .lower = lower_trait},
    {.name = "TraitAlias", .lower = lower_trait_alias},
    {.name = "Impl", .lower = lower_impl},
    {.name = "TyAlias", .lower = lower_type_alias},
    {.name = "Type", .lower = lower_type_alias},
    {.name = "Const", .lower = lower_const_or_static},
    {.name = "Static", .lower = lower_const_or_static},
    {.name = "ForeignMod", .lower = lower_extern_block},
    {.name = "GlobalAsm", .lower = lower_global_asm},
    {.name = "Use", .lower = NULL},
    {.name = "ExternCrate", .lower = NULL},
    {.name = "Macro", .lower = NULL},
};

/* Of the items that standard macros generate, the model shows only these. */
static bool is_thread_local_key(const HirDef *item, const Expansion *macro_call)
{
    return g_str_equal(macro_call->name, "thread_local") && dump_is(item->kind, "Const");
}

/* `--test` adds a `main`, and a const that describes each test. */
static bool is_for_test_harness(const HirDef *item, const Expansion *macro_call)
{
    if (macro_call->is_test_harness)
        return true;
    return vf_is_one_of(macro_call->path, "test bench ") && dump_is(item->kind, "Const");
}

/* These attributes add functions that only give the marked item a name for the linker. */
static bool is_allocator_shim(const Expansion *macro_call)
{
    return !macro_call->is_macro_rules &&
           vf_is_one_of(macro_call->name, "global_allocator alloc_error_handler ");
}

/* An impl's `default fn`, `default const` or `default type`, which another impl may specialize. */
static bool is_specializable(const HirDef *item)
{
    if (!dump_is(item->node, "ImplItem"))
        return false;

    /* Newer releases keep it in `impl_kind`, and only for the impl of a trait. */
    const Dump *impl_kind = dump_optional(item->node, "impl_kind");
    if (dump_is(impl_kind, "Inherent"))
        return false;

    const Dump *holder = impl_kind ? impl_kind : item->node;
    return dump_is(dump_get(holder, "defaultness"), "Default");
}

RrNode *lower_item(const Lowering *outer, const HirDef *item)
{
    Lowering l = *outer;
    l.item = item;
    l.trait_args = NULL;
    l.jump_target = NULL;

    const ItemRule *rule = DUMP_ROW(item->kind, RULES);
    if (rule && !rule->lower)
        return NULL;
    if (is_derived(l.program, item))
        return record_derive(&l, item);

    /* Whatever else a derive generates only serves its impl. */
    const Expansion *macro_call = program_library_call(l.program, item->node);
    if (macro_call && macro_call->is_derive)
        return NULL;
    if (macro_call && is_allocator_shim(macro_call))
        return NULL;
    if (macro_call && is_for_test_harness(item, macro_call))
        return NULL;

    RrNode *node = NULL;
    if (macro_call && !is_thread_local_key(item, macro_call))
        node = placeholder(&l, "item from the macro %s", macro_call->name);
    else if (rule)
        node = rule->lower(&l);
    else
        node = placeholder(&l, "item %s", dump_text(item->kind));

    if (is_specializable(item) && rr_has(node, RR_F_DEFAULT))
        rr_set_number(node, RR_F_DEFAULT, true);

    const char *missing = dump_take_gap(l.arena, &l.program->compiler->gap);
    if (missing)
        node = placeholder(&l, "item for which rustc gives no %s", missing);

    g_hash_table_insert(l.lowered_items, (void *)item, node);
    return set_span(&l, node, item->node);
}

/* Whether the program wrote the item and it should be printed, but lowering never came to it. */
static bool was_missed(const Lowering *l, const HirDef *item)
{
    bool is_associated = item->parent != NULL;
    if (is_associated || g_hash_table_contains(l->lowered_items, item))
        return false;

    const ItemRule *rule = DUMP_ROW(item->kind, RULES);
    if (!rule || !rule->lower)
        return false;
    return !is_derived(l->program, item) && !program_library_call(l->program, item->node);
}

static bool has_missed_item(const Lowering *l)
{
    for (guint i = 0; i < l->hir->items.len; i++)
        if (was_missed(l, l->hir->items.at[i]))
            return true;
    return false;
}

RrNode *lower_crate_root(const Lowering *l)
{
    RrNode *root = add_members(l, declare(l, RR_ROOT, l->item));

    /* A body's types are printed as inferred, so nothing leads to the struct in
     * `let a: [u8; { struct S; 1 }]`. The output must not pass for complete then. */
    if (has_missed_item(l))
        rr_push(l->arena, root, RR_F_ITEMS, placeholder(l, "item inside code that is not shown"));
    return root;
}
