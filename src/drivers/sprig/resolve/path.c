/* Following a path from scope to scope. */
#include "resolve/resolver.h"

static Binding public_binding(const Resolver *r, Def *def)
{
    return (Binding){def, r->crate->root};
}

Binding lookup_lexical(Resolver *r, Def *scope, Ident name, Namespace ns, bool with_locals)
{
    Def *local = with_locals ? find_local(r, name, ns) : NULL;
    Def *primitive = ns == NS_TYPE ? primitive_def(r, name.text) : NULL;
    for (;; scope = scope->parent) {
        if (local && local->parent == scope)
            return public_binding(r, local);
        Binding found = lookup_in(r, scope, name.text, ns);
        /* Unseen names come from the library, and it defines no type named like a primitive. */
        if (found.def && !(found.by_default && primitive))
            return found;
        if (scope->kind != DEF_BLOCK)
            break;
    }
    return public_binding(r, primitive ? primitive : library_prelude(r, scope, name.text, ns));
}

/* In 2015 the root starts with an `extern crate std;`, or `core` without `std`. */
static Binding injected_crate(Resolver *r, Symbol name, Namespace ns)
{
    bool is_there = r->session->edition == 2015 && ns == NS_TYPE &&
                    same_text(name, r->session->no_std ? "core" : "std");
    /* What a derive wrote there keeps the library's edition, which the expanded text doesn't show.
     */
    is_there = is_there || (r->session->makes_snapshot && ns == NS_TYPE);
    return public_binding(r, is_there ? crate_named(r, name) : NULL);
}

/* In 2015, an import or a path with a leading `::` starts at the crate's root, which holds `std`.
 */
static Binding first_segment(Resolver *r, Def *scope, PathView path, Ident name, Namespace ns)
{
    if (name.text[0] == '$')
        return public_binding(r, crate_named(r, name.text));
    if (r->session->edition == 2015 && (path.global || path.is_import)) {
        Binding found = lookup_in(r, crate_root(r, scope), name.text, ns);
        return found.def ? found : injected_crate(r, name.text, ns);
    }
    if (path.global)
        return public_binding(r, ns == NS_TYPE ? library_crate(r, scope, name.text) : NULL);
    return lookup_lexical(r, scope, name, ns, !path.is_import);
}

/* `previous` is NULL for the first segment. */
static Def *keyword_segment(Resolver *r, Def *scope, Def *previous, Symbol word)
{
    Def *here = previous ? previous : enclosing_module(scope);
    if (same_text(word, "super") && here->parent)
        return enclosing_module(here->parent);
    if (!previous && same_text(word, "self"))
        return here;
    if (!previous && same_text(word, "crate"))
        return crate_root(r, here);
    return unknown_def(r, vf_arena_printf(r->session->arena, "`%s` in this place", word));
}

static Binding member(Resolver *r, Def *owner, Symbol name, Namespace ns)
{
    Binding found = lookup_in(r, owner, name, ns);
    return !found.def && owner == r->crate->root ? injected_crate(r, name, ns) : found;
}

/* What a path means that stops at its `index`th segment. */
static PathResult stopped_at(Resolver *r, PathView path, guint index)
{
    const Node *first = path.segments.at[0];
    /* A module doesn't hide the items of the primitive type of its name. */
    Def *primitive = index == 1 && path.segments.len == 2 && !path.is_import && !path.global
                         ? primitive_def(r, first->name.text)
                         : NULL;
    if (primitive)
        return (PathResult){public_binding(r, primitive), .relative = true};
    /* The library uses crates that the snapshot leaves out. */
    if (r->session->makes_snapshot && !index && path.segments.len > 1)
        return (PathResult){{unknown_def(r, "crate"), r->crate->root, true}};
    return (PathResult){.missing = path.segments.at[index]};
}

PathResult lookup_path(Resolver *r, Def *scope, PathView path, Namespace ns)
{
    PathResult result = {0};
    bool only_keywords = !path.global;
    for (guint i = 0; i < path.segments.len; i++) {
        const Node *segment = path.segments.at[i];
        Namespace wanted = i + 1 == path.segments.len ? ns : NS_TYPE;
        Def *owner = result.binding.def;
        bool is_variant =
            def_is(owner, N_ENUM) &&
            (path.is_import || crate_member(r->crate, owner, segment->name.text, wanted));
        if (owner && !def_is(owner, N_MOD) && !is_variant) {
            result.relative =
                owner->kind > DEF_ERROR && !path.is_import && i + 1 == path.segments.len;
            if (!result.relative && owner->kind > DEF_ERROR)
                result.binding =
                    public_binding(r, unknown_def(r, "path through an associated item"));
            return result;
        }
        bool is_variable = path.segments.len == 1 && wanted == NS_VALUE && !path.is_import;
        bool keyword =
            vf_is_one_of(segment->name.text, is_variable ? "super crate" : "self super crate");
        only_keywords = only_keywords && keyword;
        if (keyword && path.is_import && wanted != NS_TYPE)
            result.binding = (Binding){0};
        else if (keyword && (!only_keywords || wanted != NS_TYPE))
            result.binding = public_binding(r, unknown_def(r, "path keyword in this place"));
        else if (keyword)
            result.binding =
                public_binding(r, keyword_segment(r, scope, owner, segment->name.text));
        else if (!owner && same_text(segment->name.text, "Self"))
            result.binding = first_segment(r, scope, path, segment->name, NS_TYPE);
        else
            result.binding = owner ? member(r, owner, segment->name.text, wanted)
                                   : first_segment(r, scope, path, segment->name, wanted);
        if (!result.binding.def)
            return stopped_at(r, path, i);
        if (result.binding.def == r->ambiguous)
            result.ambiguous = segment;
        if (!result.private && !def_is_within(scope, result.binding.visible))
            result.private = segment;
    }
    /* `use *;` and `use {};` */
    if (!path.segments.len)
        result.binding =
            public_binding(r, r->session->edition == 2015 ? crate_root(r, scope)
                                                          : unknown_def(r, "import of nothing"));
    return result;
}
