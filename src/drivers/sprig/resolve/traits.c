/* Which traits are in scope. A trait is, under any name or none, and even if an inner scope hides
 * that name. */
#include "library/library.h"
#include "resolve/late.h"

/* Through `use … as …` in `scope`, or in a module that its globs lead to. */
static bool has_renamed(Resolver *r, Def *scope, const Def *from, const Def *trait)
{
    if (scope->search == r->searches)
        return false;
    scope->search = r->searches;

    EACH (Import, import, scope->renames) {
        if (def_is_within(from, import->visible) && lookup_import(r, import, NS_TYPE).def == trait)
            return true;
    }

    EACH (Import, glob, scope->globs) {
        Def *source = lookup_import(r, glob, NS_TYPE).def;
        if (source && def_is_within(from, glob->visible) && has_renamed(r, source, scope, trait))
            return true;
    }
    return false;
}

static bool is_inside_trait_or_its_impl(const Resolver *r, const Def *trait)
{
    for (const Def *item = r->late.item; item; item = item->parent) {
        if (item == trait)
            return true;
        if (def_is(item, N_IMPL) && item->node->path &&
            node_def(r->session, item->node->path) == trait)
            return true;
    }
    return false;
}

static bool is_in_scope(Resolver *r, const Def *trait)
{
    if (is_inside_trait_or_its_impl(r, trait))
        return true;

    r->searches++;
    for (Def *scope = r->scope;; scope = scope->parent) {
        if (lookup_in(r, scope, trait->name, NS_TYPE).def == trait)
            return true;
        if (has_renamed(r, scope, scope, trait))
            return true;
        if (scope->kind != DEF_BLOCK)
            break;
    }
    return def_is_external(trait) && library_prelude(r, r->scope, trait->name, NS_TYPE) == trait;
}

void find_traits(Resolver *r, Node *node, Symbol name)
{
    if (r->session->makes_snapshot)
        return;

    VfList items = crate_associated(r->crate, name);
    EACH (Def, item, items) {
        if (def_is(item->parent, N_TRAIT) && is_in_scope(r, item->parent))
            add_trait_in_scope(r->session, node, item->parent);
    }

    VfList external = library_traits_with(r->session, name);
    EACH (Def, trait, external) {
        if (is_in_scope(r, trait))
            add_trait_in_scope(r->session, node, trait);
    }
}
