/* References to items, of this crate or of another. The dumps give another crate's item as a path,
 * such as "core::option::Option::Some::{constructor#0}" or "core::num::{impl#8}::pow". */
#include "lowering.h"

#include <string.h>

static const struct {
    const char *def_kind;     /* rustc's word */
    const char *segment_kind; /* the model's */
} KINDS[] = {
    {.def_kind = "AssocConst", .segment_kind = "const"},
    {.def_kind = "AssocTy", .segment_kind = "type_alias"},
    {.def_kind = "Const", .segment_kind = "const"},
    {.def_kind = "Enum", .segment_kind = "enum"},
    {.def_kind = "Struct", .segment_kind = "struct"},
    {.def_kind = "Trait", .segment_kind = "trait"},
    {.def_kind = "TyAlias", .segment_kind = "type_alias"},
    {.def_kind = "Union", .segment_kind = "union"},
    {.def_kind = "Variant", .segment_kind = "variant"},
};

static const char *segment_kind_of(const char *def_kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (g_strcmp0(KINDS[i].def_kind, def_kind) == 0)
            return KINDS[i].segment_kind;
    return NULL;
}

const char *last_segment(const char *path)
{
    const char *colon = strrchr(path, ':');
    return colon ? colon + 1 : path;
}

static const char *parent_path(const Lowering *l, const char *path)
{
    const char *separator = g_strrstr(path, "::");
    if (!separator)
        return "";
    return vf_arena_strndup(l->arena, path, separator - path);
}

/* A path doesn't say what kind of item each segment is. But the standard library capitalises only
 * types and traits, so a capitalised parent is a variant's enum or an associated item's trait, and
 * any other is a module. */
static bool has_capitalised_parent(const char *path)
{
    const char *parent = g_strrstr(path, "::");
    if (!parent)
        return false;

    while (parent > path && parent[-1] != ':')
        parent--;
    return g_ascii_isupper(*parent);
}

Definition definition_of_id(const Lowering *l, DefId id, const char *kind)
{
    if (!id.path)
        return (Definition){0};
    if (id.is_local)
        return (Definition){.local = hir_def(l->hir, id.index)};
    if (!g_str_has_suffix(id.path, "::{constructor#0}"))
        return (Definition){.path = id.path, .kind = kind};

    /* In the model, a constructor is its struct or variant. */
    const char *path = parent_path(l, id.path);
    return (Definition){.path = path, .kind = has_capitalised_parent(path) ? "variant" : "struct"};
}

/* Most are Def(kind, id). Those for Self, such as SelfCtor(id), have the id first. */
Definition definition_of_res(const Lowering *l, const Dump *res)
{
    const Dump *id = dump_is(res, "Def") ? dump_at(res, 1) : dump_at(res, 0);
    const char *kind = segment_kind_of(dump_text(dump_at(res, 0)));
    return definition_of_id(l, def_id_read(l->arena, dump_text(id)), kind);
}

Definition definition_of_trait_ref(const Lowering *l, const Dump *trait_ref)
{
    return definition_of_res(l, dump_path(trait_ref, "path.res"));
}

static bool starts_with_standard_crate(const char *path)
{
    return g_str_has_prefix(path, "std::") || g_str_has_prefix(path, "core::") ||
           g_str_has_prefix(path, "alloc::") || g_str_has_prefix(path, "proc_macro::");
}

/* Only auxiliary crates make the library's probe programs need flags. */
static bool has_auxiliary_crates(const Lowering *l)
{
    return l->library->compiler->probe_flags.len > 0;
}

/* A path may lead through one of the program's `extern crate` items, as `_::_serde::de::Error` does
 * in derived code. A probe needs the crate's own name there. The item's kind is
 * `ExternCrate(Some("serde"), _serde#0)`, or has None if it doesn't rename the crate. */
static const char *without_extern_crate_item(const Lowering *l, const char *path)
{
    for (guint i = 0; i < l->hir->extern_crates.len; i++) {
        const HirDef *item = l->hir->extern_crates.at[i];
        if (!g_str_has_prefix(path, item->path))
            continue;

        const char *rest = path + strlen(item->path);
        if (!g_str_has_prefix(rest, "::"))
            continue;

        g_autoptr(GString) crate = g_string_new(NULL);
        bool is_renamed = dump_unquote(crate, dump_some(item->kind->first));
        return vf_arena_printf(l->arena, "%s%s", is_renamed ? crate->str : item->name, rest);
    }
    return path;
}

/* THIR gives a type no DefId, only a path by which a program could name it. */
Definition definition_of_type(const Lowering *l, const Ty *ty)
{
    if (ty->kind != TY_PATH)
        return (Definition){0};

    /* The program may have a module of its own named `std`. */
    bool may_be_local =
        !starts_with_standard_crate(ty->name) || g_hash_table_contains(l->hir->types, ty->name);
    if (may_be_local) {
        const HirDef *local = hir_type_named(l->hir, ty->name, l->item);
        if (local || !has_auxiliary_crates(l))
            return (Definition){.local = local};
    }

    LibraryDef external = library_resolve(l->library, without_extern_crate_item(l, ty->name));
    return (Definition){.path = external.path, .kind = segment_kind_of(external.kind)};
}

Definition definition_of_variant(const Lowering *l, const Ty *ty, int index, const Dump *qpath)
{
    Definition type = definition_of_type(l, ty);
    if (type.local && dump_is(type.local->kind, "Enum")) {
        VfList variants = type.local->members;
        if (index < 0 || (guint)index >= variants.len)
            return (Definition){0};
        return (Definition){.local = variants.at[index]};
    }
    if (g_strcmp0(type.kind, "enum") != 0)
        return type;

    /* We have no list of the variants of another crate's enum, so the index is of no use. */
    if (!dump_is(qpath, "TypeRelative"))
        return definition_of_res(l, hir_res(qpath));

    /* `Alias::Variant` or `Self::Variant`, which name resolution leaves to the type checker. */
    const char *name = ident_name(l->arena, dump_path(qpath, "1.ident"));
    const char *path = vf_arena_printf(l->arena, "%s::%s", type.path, name);
    return (Definition){.path = path, .kind = "variant"};
}

Definition definition_parent(const Lowering *l, Definition definition, const char *kind)
{
    if (definition.path)
        return (Definition){.path = parent_path(l, definition.path), .kind = kind};
    if (definition.local)
        return (Definition){.local = definition.local->parent};
    return (Definition){0};
}

bool definition_is_known(Definition definition)
{
    return definition.local || definition.path;
}

bool is_external_trait_item(Definition definition)
{
    if (!definition.path || g_strcmp0(definition.kind, "variant") == 0)
        return false;
    return has_capitalised_parent(definition.path);
}

bool is_external_impl_item(Definition definition)
{
    return definition.path && strstr(definition.path, "{impl#");
}

/* The kind of a segment that lies between the crate and `definition`. */
static const char *kind_of_ancestor(const char *name, Definition definition)
{
    if (!g_ascii_isupper(*name))
        return "mod";
    return g_str_equal(definition.kind, "variant") ? "enum" : "trait";
}

static RrNode *build_external_def(const Lowering *l, Definition definition, const char *head)
{
    char *rest = vf_arena_strdup(l->arena, definition.path);
    const char *crate = strsep(&rest, ":");
    RrNode *def = rr_external(l->arena, crate);

    while (rest) {
        rest++; /* past the second colon */
        const char *name = strsep(&rest, ":");
        bool is_last = rest == NULL;

        if (g_str_has_prefix(name, "{extern#"))
            continue;
        if (head && g_str_has_prefix(name, "{impl#")) {
            rr_add_segment(l->arena, def, "impl", head);
            continue;
        }
        if (strpbrk(name, "{#"))
            return placeholder(l, "%s %s in an unnamed part of another crate", definition.kind,
                               last_segment(definition.path));

        const char *kind = is_last ? definition.kind : kind_of_ancestor(name, definition);
        rr_add_segment(l->arena, def, kind, name);
    }
    return def;
}

RrNode *lower_def_in_impl(const Lowering *l, Definition definition, const char *head)
{
    if (definition.local)
        return rr_def(l->arena, definition.local);
    if (!definition.path || !definition.kind)
        return placeholder(l, "definition that rustc's dumps don't identify");

    /* A type and a function may have the same path. */
    g_autofree char *key = g_strconcat(definition.kind, " ", definition.path, NULL);
    RrNode *def = g_hash_table_lookup(l->external_defs, key);
    if (def)
        return def;

    /* The key doesn't hold `head`, so a node that depends on that stays out of the table. */
    def = build_external_def(l, definition, head);
    if (def->kind == RR_EXTERNAL && !head)
        g_hash_table_insert(l->external_defs, vf_arena_strdup(l->arena, key), def);
    return def;
}

RrNode *lower_def(const Lowering *l, Definition definition)
{
    return lower_def_in_impl(l, definition, NULL);
}
