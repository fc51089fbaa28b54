/* Following a path from scope to scope. */
#include "resolve/resolver.h"

/* The scope lacks the name, unless a procedural macro defines it there. */
static bool is_left_to_procedural_macro(Binding binding)
{
    return binding.by_default && same_text(binding.def->unsupported, PROCEDURAL_MACRO);
}

/* A procedural macro is taken to hide no outer name, or else it would make a placeholder of every
 * item beside it. */
Binding lookup_lexical(Resolver *r, Def *scope, Ident name, Namespace ns, bool with_locals)
{
    Def *local = with_locals ? find_local(r, name, ns) : NULL;
    Def *primitive = ns == NS_TYPE ? primitive_def(r, name.text) : NULL;

    Binding found;
    Binding passed = {0};
    for (;; scope = scope->parent) {
        if (local && local->parent == scope) {
            found = public_binding(r, local);
            break;
        }

        found = lookup_in(r, scope, name.text, ns);
        /* Unseen names come from the library, and it defines no type named like a primitive. */
        bool is_hidden = found.by_default && primitive;
        if (is_left_to_procedural_macro(found) && !is_hidden)
            passed = found;
        else if (found.def && !is_hidden)
            break;

        if (scope->kind != DEF_BLOCK) {
            found = public_binding(r, primitive);
            if (!primitive)
                found.def = library_prelude(r, scope, name.text, ns);
            break;
        }
    }

    if (!passed.def)
        return found;
    if (!found.def)
        return passed;
    r->crate->has_assumed_names = true;
    return found;
}

static bool has_injected_crate(const Session *session, Symbol name)
{
    /* What a derive wrote keeps the library's edition, which the expanded text doesn't show. */
    if (session->makes_snapshot)
        return true;
    return session->edition == 2015 && same_text(name, session->no_std ? "core" : "std");
}

/* In 2015 the root starts with an `extern crate std;`, or `core` without `std`. */
static Binding lookup_in_root(Resolver *r, Def *root, Symbol name, Namespace ns)
{
    Binding found = lookup_in(r, root, name, ns);
    bool may_be_crate = ns == NS_TYPE && (!found.def || is_left_to_procedural_macro(found));
    if (!may_be_crate || !has_injected_crate(r->session, name))
        return found;
    return public_binding(r, crate_named(r, name));
}

static Binding first_segment(Resolver *r, Def *scope, PathView path, Ident name, Namespace ns)
{
    /* Another crate's `$crate`. */
    if (name.text[0] == '$')
        return public_binding(r, crate_named(r, name.text));

    /* In 2015, an import or a path with a leading `::` starts at the crate's root. */
    if (r->session->edition == 2015 && (path.global || path.is_import))
        return lookup_in_root(r, crate_root(r, scope), name.text, ns);

    if (path.global && ns != NS_TYPE)
        return (Binding){0};
    if (path.global)
        return public_binding(r, library_crate(r, scope, name.text));
    if (ns == NS_MACRO)
        return lookup_macro_name(r, scope, path.position, name.text, MACRO_ANY);
    return lookup_lexical(r, scope, name, ns, !path.is_import);
}

/* `previous` is NULL for the first segment. NULL for a `super` too many. */
static Def *keyword_segment(Resolver *r, Def *scope, Def *previous, Symbol word)
{
    Def *here = previous ? previous : enclosing_module(scope);
    if (same_text(word, "super") && !here->parent)
        return NULL;
    if (same_text(word, "super"))
        return enclosing_module(here->parent);

    if (previous)
        return unknown_def(r, vf_arena_printf(r->session->arena, "`%s` in this place", word));
    if (same_text(word, "self"))
        return here;
    return crate_root(r, here);
}

static Binding member(Resolver *r, Def *owner, Symbol name, Namespace ns)
{
    if (owner == r->procedural_crate)
        return public_binding(r, ns == NS_MACRO ? r->procedural_macro : NULL);
    if (owner == r->crate->root)
        return lookup_in_root(r, owner, name, ns);
    return lookup_in(r, owner, name, ns);
}

static Symbol segment_name(PathView path, guint index)
{
    const Node *segment = path.segments.at[index];
    return segment->name.text;
}

static bool is_keyword(PathView path, guint index, Namespace ns)
{
    /* On its own in an expression, `self` is a variable. */
    if (path.segments.len == 1 && ns == NS_VALUE && !path.is_import)
        return vf_is_one_of(segment_name(path, index), "super crate");
    return vf_is_one_of(segment_name(path, index), "self super crate");
}

static bool follows_only_keywords(PathView path, guint index)
{
    for (guint i = index; i > 0; i--) {
        if (!is_keyword(path, i - 1, NS_TYPE))
            return false;
    }
    return !path.global;
}

/* `owner` is what the segments before it name, or NULL. */
static Binding lookup_segment(Resolver *r, Def *scope, PathView path, guint index, Def *owner,
                              Namespace ns)
{
    const Node *segment = path.segments.at[index];
    Symbol name = segment->name.text;
    if (is_keyword(path, index, ns)) {
        if (path.is_import && ns != NS_TYPE)
            return (Binding){0};
        if (ns != NS_TYPE || !follows_only_keywords(path, index))
            return public_binding(r, unknown_def(r, "path keyword in this place"));
        return public_binding(r, keyword_segment(r, scope, owner, name));
    }

    if (owner)
        return member(r, owner, name, ns);
    if (same_text(name, "Self"))
        return first_segment(r, scope, path, segment->name, NS_TYPE);
    return first_segment(r, scope, path, segment->name, ns);
}

/* Whether the name is looked up in the owner now, and not when types are known. */
static bool is_scope_for(const Resolver *r, const Def *owner, PathView path, Symbol name,
                         Namespace ns)
{
    if (def_is(owner, N_ENUM))
        return path.is_import || crate_member(r->crate, owner, name, ns);
    return def_is(owner, N_MOD) || owner == r->procedural_crate;
}

/* The segments before `index` name something that is no scope. */
static PathResult left_for_types(Resolver *r, PathView path, guint index, PathResult so_far)
{
    if (!def_is_resolved(so_far.binding.def))
        return so_far;

    so_far.relative = !path.is_import && index + 1 == path.segments.len;
    if (!so_far.relative)
        so_far.binding = public_binding(r, unknown_def(r, "path through an associated item"));
    return so_far;
}

/* What a path means whose segment at `index` names nothing. */
static PathResult stopped_at(Resolver *r, PathView path, guint index)
{
    /* A module doesn't hide the items of the primitive type of its name. */
    if (index == 1 && path.segments.len == 2 && !path.is_import && !path.global) {
        Def *primitive = primitive_def(r, segment_name(path, 0));
        if (primitive)
            return (PathResult){.binding = public_binding(r, primitive), .relative = true};
    }

    /* The library uses crates that the snapshot leaves out. */
    if (r->session->makes_snapshot && index == 0 && path.segments.len > 1) {
        Binding unknown = public_binding(r, unknown_def(r, "crate"));
        unknown.by_default = true;
        return (PathResult){.binding = unknown};
    }
    return (PathResult){.missing = path.segments.at[index]};
}

/* `use *;` and `use {};` */
static PathResult lookup_empty_path(Resolver *r, Def *scope)
{
    if (r->session->edition == 2015)
        return (PathResult){.binding = public_binding(r, crate_root(r, scope))};
    return (PathResult){.binding = public_binding(r, unknown_def(r, "import of nothing"))};
}

PathResult lookup_path(Resolver *r, Def *scope, PathView path, Namespace ns)
{
    if (path.segments.len == 0)
        return lookup_empty_path(r, scope);

    PathResult result = {0};
    for (guint i = 0; i < path.segments.len; i++) {
        const Node *segment = path.segments.at[i];
        Namespace wanted = i + 1 == path.segments.len ? ns : NS_TYPE;
        Def *owner = result.binding.def;
        if (owner && !is_scope_for(r, owner, path, segment->name.text, wanted))
            return left_for_types(r, path, i, result);

        result.binding = lookup_segment(r, scope, path, i, owner, wanted);
        if (!result.binding.def)
            return stopped_at(r, path, i);
        record_use(result.binding);

        if (result.binding.def == r->ambiguous)
            result.ambiguous = segment;
        if (!result.private && !def_is_within(scope, result.binding.visible))
            result.private = segment;
    }
    return result;
}
