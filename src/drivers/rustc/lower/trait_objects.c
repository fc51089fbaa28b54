/* The `dyn` types of a body. rustc lists their predicates side by side, so that
 * `dyn Iterator<Item = u8> + Send` has three: the principal trait `Iterator`, which comes first,
 * the binding `Item = u8`, and the auto trait `Send`. */
#include "lowering.h"

#include <string.h>

/* An abridged type (see Ty) has its auto traits as plain paths. */
static const char *const AUTO_TRAITS[] = {
    "std::marker::Send",      "std::marker::Sync",         "std::marker::Unpin",
    "std::panic::UnwindSafe", "std::panic::RefUnwindSafe", NULL,
};

static bool is_auto_trait(const Ty *predicate)
{
    if (predicate->kind == TY_PATH)
        return g_strv_contains(AUTO_TRAITS, predicate->name);
    return predicate->kind == TY_AUTO_TRAIT;
}

static RrNode *lower_auto_trait(const Lowering *l, const Ty *predicate)
{
    Definition trait;
    if (predicate->def.path)
        trait = definition_of_id(l, predicate->def, "trait");
    else
        trait = definition_of_type(l, predicate);
    return NODE(l, RR_BOUND, {RR_F_TARGET, lower_def(l, trait)});
}

static RrNode *lower_binding(const Lowering *l, const Ty *principal, const Ty *binding)
{
    Definition target;
    if (binding->def.path)
        target = definition_of_id(l, binding->def, "type_alias");
    else
        target = find_associated_type(l, definition_of_type(l, principal), binding->name);

    RrNode *node = NODE(l, RR_ASSOC_BINDING, {RR_F_TARGET, lower_def(l, target)});
    return rr_set(node, RR_F_TY, lower_ty(l, ty_arg(binding, -1)));
}

/* Whether the trait that declares the binding's type takes the same arguments as `trait`. */
static bool shares_trait_args(const Lowering *l, const Ty *binding, Definition trait)
{
    /* `Output` is declared in FnOnce, and Fn and FnMut pass their arguments on to that. */
    if (trait.path && g_str_has_prefix(trait.path, "core::ops::function::Fn"))
        return true;

    Definition owner = definition_parent(l, definition_of_id(l, binding->def, NULL), "trait");
    return owner.local == trait.local && g_strcmp0(owner.path, trait.path) == 0;
}

/* rustc abridges the principal's arguments. But a binding repeats them in full, followed by the
 * bound type, so we take them from there if we can. */
static const Ty *unabridged_principal(const Lowering *l, const Ty *dyn)
{
    const Ty *principal = ty_arg(dyn, 0);
    Definition trait = definition_of_type(l, principal);

    for (guint i = 1; i < dyn->args.len; i++) {
        const Ty *binding = dyn->args.at[i];
        bool is_full_binding =
            binding->kind == TY_BINDING && binding->def.path && binding->args.len > 0;
        if (!is_full_binding || !shares_trait_args(l, binding, trait))
            continue;

        Ty *unabridged = VF_NEW(l->arena, Ty);
        *unabridged = *principal;
        unabridged->args = binding->args;
        unabridged->args.len--;
        unabridged->is_abridged = false;
        return unabridged;
    }
    return principal;
}

static const char *name_of_predicate(const Ty *predicate)
{
    if (predicate->def.path)
        return last_segment(predicate->def.path);
    if (predicate->name)
        return last_segment(predicate->name);
    return "";
}

static int compare_by_name(const void *a, const void *b)
{
    const Ty *const *left = a;
    const Ty *const *right = b;
    return strcmp(name_of_predicate(*left), name_of_predicate(*right));
}

/* rustc orders the bindings and the auto traits by a hash, and the model by name. */
static GPtrArray *sorted_predicates(const Ty *dyn, guint start)
{
    GPtrArray *predicates = g_ptr_array_new();
    for (guint i = start; i < dyn->args.len; i++)
        g_ptr_array_add(predicates, dyn->args.at[i]);

    g_ptr_array_sort(predicates, compare_by_name);
    return predicates;
}

RrNode *lower_trait_object(const Lowering *l, const Ty *dyn)
{
    /* An abridged `dyn` lacks the bindings that come from a supertrait, as in
     * `trait A: Iterator<Item = u8>`. The standard library's traits have no such bindings. */
    const Ty *principal = ty_arg(dyn, 0);
    if (dyn->is_abridged && definition_of_type(l, principal).local)
        return placeholder(l, "dyn %s in a dyn", last_segment(principal->name));

    /* `dyn Send` has no principal. */
    bool has_principal = principal->kind == TY_PATH && !is_auto_trait(principal);
    RrNode *node = rr_node(l->arena, RR_DYN_TYPE);
    RrNode *principal_bound = NULL;
    if (has_principal) {
        Definition trait = definition_of_type(l, principal);
        principal_bound = lower_path_type(l, RR_BOUND, unabridged_principal(l, dyn), trait);
        if (principal_bound->kind == RR_UNSUPPORTED)
            return principal_bound;
        rr_push(l->arena, node, RR_F_BOUNDS, principal_bound);
    }

    g_autoptr(GPtrArray) others = sorted_predicates(dyn, has_principal ? 1 : 0);
    for (guint i = 0; i < others->len; i++) {
        const Ty *other = others->pdata[i];
        if (other->kind == TY_BINDING && has_principal)
            rr_push(l->arena, principal_bound, RR_F_BINDINGS, lower_binding(l, principal, other));
        else if (is_auto_trait(other))
            rr_push(l->arena, node, RR_F_BOUNDS, lower_auto_trait(l, other));
        else
            return lower_unknown_type(l, other);
    }
    return node;
}
