/* References to items, of this crate or of another. */
#include "lowering.h"

#include <string.h>

#define CONSTRUCTOR "::{constructor#0}"

static const struct {
    const char *name, *kind;
} KINDS[] = {
    {"Struct", "struct"}, {"Enum", "enum"},          {"Union", "union"},
    {"Trait", "trait"},   {"TyAlias", "type_alias"}, {"AssocTy", "type_alias"},
    {"Const", "const"},   {"AssocConst", "const"},   {"Variant", "variant"},
};

static const char *kind_named(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(KINDS); i++)
        if (g_str_equal(KINDS[i].name, name))
            return KINDS[i].kind;
    return NULL;
}

const char *last_segment(const char *path)
{
    const char *colon = strrchr(path, ':');
    return colon ? colon + 1 : path;
}

static const char *parent_path(const Lowering *l, const char *path)
{
    const char *end = g_strrstr(path, "::");
    return vf_arena_strndup(l->arena, path, end ? end - path : 0);
}

/* Paths carry no kinds. But in the standard library only types and traits are capitalised, so what
 * holds an item is a module, a variant's enum or an associated item's trait. */
static bool has_capitalised_parent(const char *path)
{
    const char *at = g_strrstr(path, "::");
    while (at && at > path && at[-1] != ':')
        at--;
    return at && g_ascii_isupper(*at);
}

Definition definition_of_id(const Lowering *l, DefId id, const char *kind)
{
    if (id.is_local || !id.path)
        return (Definition){id.path ? hir_def(l->hir, id.index) : NULL};
    if (!g_str_has_suffix(id.path, CONSTRUCTOR))
        return (Definition){.path = id.path, .kind = kind};
    const char *path = parent_path(l, id.path);
    return (Definition){.path = path, .kind = has_capitalised_parent(path) ? "variant" : "struct"};
}

Definition definition_of_res(const Lowering *l, const Dump *res)
{
    DefId id = def_id_read(l->arena, dump_text(dump_at(res, dump_is(res, "Def"))));
    return definition_of_id(l, id, kind_named(dump_text(dump_at(res, 0))));
}

static bool starts_in_library(const char *path)
{
    return g_str_has_prefix(path, "std::") || g_str_has_prefix(path, "core::") ||
           g_str_has_prefix(path, "alloc::") || g_str_has_prefix(path, "proc_macro::");
}

Definition definition_of_type(const Lowering *l, const Ty *ty)
{
    if (ty->kind != TY_PATH)
        return (Definition){0};
    if (!starts_in_library(ty->name) || g_hash_table_contains(l->hir->types, ty->name)) {
        const HirDef *local = hir_type_named(l->hir, ty->name, l->item);
        /* Probes have flags only if there are auxiliary crates, where the type may be. */
        if (local || !l->library->compiler->probe_flags.len)
            return (Definition){local};
    }
    LibraryDef def = library_resolve(l->library, ty->name);
    return (Definition){.path = def.path, .kind = kind_named(def.kind)};
}

Definition definition_of_variant(const Lowering *l, const Ty *ty, int index, const Dump *qpath)
{
    Definition type = definition_of_type(l, ty);
    if (type.local && dump_is(type.local->kind, "Enum"))
        return (Definition){(guint)index < type.local->members.len ? type.local->members.at[index]
                                                                   : NULL};
    if (g_strcmp0(type.kind, "enum") != 0)
        return type;
    if (!dump_is(qpath, "TypeRelative"))
        return definition_of_res(l, hir_res(qpath));
    const char *name = ident_name(l->arena, dump_path(qpath, "1.ident"));
    return (Definition){.path = vf_arena_printf(l->arena, "%s::%s", type.path, name),
                        .kind = "variant"};
}

Definition definition_parent(const Lowering *l, Definition definition, const char *kind)
{
    if (!definition.path)
        return (Definition){definition.local ? definition.local->parent : NULL};
    return (Definition){.path = parent_path(l, definition.path), .kind = kind};
}

bool is_external_trait_item(Definition definition)
{
    return definition.path && g_strcmp0(definition.kind, "variant") != 0 &&
           has_capitalised_parent(definition.path);
}

static RrNode *build_external(const Lowering *l, Definition definition, const char *head)
{
    const char *holder = g_str_equal(definition.kind, "variant") ? "enum" : "trait";
    char *rest = vf_arena_strdup(l->arena, definition.path);
    RrNode *def = rr_external(l->arena, strsep(&rest, ":"));
    while (rest) {
        rest++;
        const char *name = strsep(&rest, ":");
        if (g_str_has_prefix(name, "{extern#"))
            continue;
        if (head && g_str_has_prefix(name, "{impl#"))
            rr_add_segment(l->arena, def, "impl", head);
        else if (strpbrk(name, "{#"))
            return placeholder(l, "%s %s in an unnamed part of another crate", definition.kind,
                               last_segment(definition.path));
        else if (rest)
            rr_add_segment(l->arena, def, g_ascii_isupper(*name) ? holder : "mod", name);
        else
            rr_add_segment(l->arena, def, definition.kind, name);
    }
    return def;
}

RrNode *lower_def_in_impl(const Lowering *l, Definition definition, const char *head)
{
    if (definition.local)
        return rr_def(l->arena, definition.local);
    if (!definition.path || !definition.kind)
        return placeholder(l, "definition that rustc's dumps don't identify");
    RrNode *def = g_hash_table_lookup(l->externals, definition.path);
    if (def)
        return def;
    def = build_external(l, definition, head);
    if (def->kind == RR_EXTERNAL && !head)
        g_hash_table_insert(l->externals, (void *)definition.path, def);
    return def;
}

RrNode *lower_def(const Lowering *l, Definition definition)
{
    return lower_def_in_impl(l, definition, NULL);
}
