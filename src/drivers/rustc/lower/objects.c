/* The `dyn` types of a body. */
#include "lowering.h"

#include <string.h>

static const char *name_of_part(const Ty *part)
{
    return last_segment(part->def.path ? part->def.path : part->name ? part->name : "");
}

static int compare_parts(const void *a, const void *b)
{
    return strcmp(name_of_part(*(const Ty *const *)a), name_of_part(*(const Ty *const *)b));
}

static RrNode *lower_dyn_binding(const Lowering *l, const Ty *principal, const Ty *binding)
{
    Definition target =
        binding->def.path
            ? definition_of_id(l, binding->def, "type_alias")
            : find_associated_type(l, definition_of_type(l, principal), binding->name);
    return NODE(l, RR_ASSOC_BINDING, {RR_F_TARGET, lower_def(l, target)},
                {RR_F_TY, lower_ty(l, ty_arg(binding, -1))});
}

static bool is_auto_trait(const Ty *part)
{
    static const char *const paths[] = {"std::marker::Send",         "std::marker::Sync",
                                        "std::marker::Unpin",        "std::panic::UnwindSafe",
                                        "std::panic::RefUnwindSafe", NULL};
    return part->kind == TY_AUTO_TRAIT ||
           (part->kind == TY_PATH && g_strv_contains(paths, part->name));
}

static RrNode *lower_auto_trait(const Lowering *l, const Ty *part)
{
    Definition trait =
        part->def.path ? definition_of_id(l, part->def, "trait") : definition_of_type(l, part);
    return NODE(l, RR_BOUND, {RR_F_TARGET, lower_def(l, trait)});
}

static bool is_fn_trait(Definition trait)
{
    return trait.path && g_str_has_prefix(trait.path, "core::ops::function::Fn");
}

/* A binding repeats its trait's arguments, and there rustc doesn't abridge them. */
static const Ty *unabridged(const Lowering *l, const Ty *dyn)
{
    const Ty *principal = ty_arg(dyn, 0);
    Definition trait = definition_of_type(l, principal);
    for (guint i = 1; i < dyn->args.len; i++) {
        const Ty *part = dyn->args.at[i];
        if (part->kind != TY_BINDING || !part->def.path || part->args.len == 0)
            continue;
        Definition owner = definition_parent(l, definition_of_id(l, part->def, NULL), "trait");
        if ((owner.local == trait.local && g_strcmp0(owner.path, trait.path) == 0) ||
            is_fn_trait(trait)) {
            Ty *whole = VF_NEW(l->arena, Ty);
            *whole = *principal;
            whole->args = part->args;
            whole->args.len--;
            whole->is_abridged = false;
            return whole;
        }
    }
    return principal;
}

/* rustc orders the bindings and the auto traits by a hash. */
RrNode *lower_inferred_dyn(const Lowering *l, const Ty *ty)
{
    RrNode *node = rr_node(l->arena, RR_DYN_TYPE), *bound = NULL;
    const Ty *principal = ty_arg(ty, 0);
    /* Abridged, it lacks the bindings that a supertrait makes. The library's traits have none. */
    if (ty->is_abridged && definition_of_type(l, principal).local)
        return placeholder(l, "dyn %s in a dyn", last_segment(principal->name));
    if (principal->kind == TY_PATH && !is_auto_trait(principal)) {
        bound = lower_path_type(l, RR_BOUND, unabridged(l, ty), definition_of_type(l, principal));
        if (bound->kind != RR_BOUND)
            return bound;
        rr_push(l->arena, node, RR_F_BOUNDS, bound);
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = bound != NULL; i < ty->args.len; i++)
        g_ptr_array_add(parts, ty->args.at[i]);
    g_ptr_array_sort(parts, compare_parts);
    for (guint i = 0; i < parts->len; i++) {
        const Ty *part = parts->pdata[i];
        if (part->kind == TY_BINDING && bound)
            rr_push(l->arena, bound, RR_F_BINDINGS, lower_dyn_binding(l, principal, part));
        else if (is_auto_trait(part))
            rr_push(l->arena, node, RR_F_BOUNDS, lower_auto_trait(l, part));
        else
            return lower_unknown_type(l, part);
    }
    return node;
}
