/* Look-ups in the HIR index. hir_index.c builds it. */
#include "hir.h"

#include <string.h>

const HirDef *hir_def(const Hir *hir, int index)
{
    if (index < 0)
        return NULL;
    return g_hash_table_lookup(hir->defs, GINT_TO_POINTER(index));
}

const Dump *hir_node(const Hir *hir, gpointer id)
{
    return id ? g_hash_table_lookup(hir->nodes, id) : NULL;
}

/* As in `Some(BodyId { … })` for a trait's constant, or `Provided(BodyId { … })` for its method. */
static bool may_wrap_body_id(const Dump *node)
{
    return dump_is(node, "Some") || dump_is(node, "Provided") || dump_is(node, "Body");
}

const Dump *hir_body(const Hir *hir, const Dump *node)
{
    DUMP_EACH (child, node) {
        if (dump_is(child, "BodyId"))
            return g_hash_table_lookup(hir->bodies, hir_id_key(child));
        if (!may_wrap_body_id(child))
            continue;

        const Dump *body = hir_body(hir, child);
        if (body)
            return body;
    }
    return NULL;
}

const char *hir_path_below_impl(const char *path)
{
    const char *impl = g_strrstr(path, "{impl#");
    if (!impl)
        return NULL;

    const char *separator = strstr(impl, "::");
    return separator ? separator + strlen("::") : NULL;
}

/* THIR spells an impl by its header and HIR by its number, and we can't match the two. But a type
 * inside an impl can be named only there. So of several candidates with the same path below their
 * impls, the right one is in the same impl as `user`. */
static const HirDef *choose_type_in_impl(const VfList *candidates, const HirDef *user)
{
    if (candidates->len == 1)
        return candidates->at[0];

    for (guint i = 0; i < candidates->len; i++) {
        const HirDef *type = candidates->at[i];
        size_t impl_path_length = hir_path_below_impl(type->path) - type->path;
        if (strncmp(type->path, user->path, impl_path_length) == 0)
            return type;
    }
    return NULL;
}

const HirDef *hir_type_named(const Hir *hir, const char *path, const HirDef *user)
{
    const HirDef *type = g_hash_table_lookup(hir->types, path);
    if (type)
        return type;

    /* The type may be inside an impl, which may end at any "::". */
    for (const char *at = strstr(path, "::"); at; at = strstr(at + 1, "::")) {
        const VfList *candidates = g_hash_table_lookup(hir->impl_types, at + strlen("::"));
        if (!candidates)
            continue;

        type = choose_type_in_impl(candidates, user);
        if (type)
            return type;
    }
    return NULL;
}

int hir_inherited_params(const HirDef *item)
{
    if (item->parent)
        return hir_inherited_params(item->parent) + (int)item->parent->params.len;

    bool has_self = dump_is(item->kind, "Trait");
    return has_self ? 1 : 0;
}

/* `Impl(Impl { of_trait: Some(X) })`, where X is the TraitRef or, in newer releases, a header that
 * holds it. */
const Dump *hir_impl_trait(const HirDef *impl)
{
    const Dump *of_trait = dump_some(dump_path(impl->kind, "0.of_trait"));
    if (dump_is(of_trait, "TraitRef"))
        return of_trait;
    return dump_get(of_trait, "trait_ref");
}

/* `Expr { kind: Path(Resolved(None, Path { res: RES, … })) }` */
const Dump *hir_res(const Dump *node)
{
    const Dump *qpath = node;
    if (dump_is(dump_get(node, "kind"), "Path"))
        qpath = dump_path(node, "kind.0");

    return dump_is(qpath, "Resolved") ? dump_path(qpath, "1.res") : NULL;
}

/* Each of those has the path, or a node that leads to it, as the first member of its `kind`. */
const Dump *hir_qpath(const Dump *node)
{
    while (dump_optional(node, "kind"))
        node = dump_path(node, "kind.0");
    return node;
}

/* In `Def(Struct, DefId(…))` the id comes second. In others, like `SelfCtor(DefId(…))`, first. */
const HirDef *hir_res_def(const Hir *hir, const Dump *res)
{
    guint position = dump_is(res, "Def") ? 1 : 0;
    const Dump *id = dump_at(res, position);
    return hir_def(hir, def_id_local_index(dump_text(id)));
}

bool hir_is_variadic(const Dump *decl)
{
    /* Newer releases have `FnDeclFlags("NoLifetimeElision", "CVariadic")`. */
    const Dump *flags = dump_optional(decl, "fn_decl_kind");
    if (flags)
        return dump_find(flags, "\"CVariadic\"") != NULL;
    return dump_flag(decl, "c_variadic");
}
