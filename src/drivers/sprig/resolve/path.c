/* Following a path from scope to scope. */
#include "library/library.h"
#include "resolve/resolver.h"

PathView path_view(const Node *path)
{
    return (PathView){
        .segments = path->list, .global = path->flags & F_GLOBAL, .start = path->span};
}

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
    r->crate->has_assumptions = true;
    return found;
}

bool is_injected_crate(const Session *session, Symbol name)
{
    return session->edition == 2015 && same_text(name, session->no_std ? "core" : "std");
}

static Binding lookup_in_root(Resolver *r, Def *root, Symbol name, Namespace ns)
{
    Binding found = lookup_in(r, root, name, ns);
    bool may_be_crate = ns == NS_TYPE && (!found.def || is_left_to_procedural_macro(found));
    /* What a derive wrote keeps the library's edition, which the expanded text doesn't show. */
    bool is_there = r->session->makes_snapshot || is_injected_crate(r->session, name);
    if (!may_be_crate || !is_there)
        return found;
    return public_binding(r, crate_named(r, name));
}

static Binding first_segment(Resolver *r, Def *scope, PathView path, Ident name, Namespace ns)
{
    /* Another crate's `$crate`. */
    if (name.text[0] == '$')
        return public_binding(r, crate_named(r, name.text));

    /* In 2015, an import or a path with a leading `::` starts at the crate's root. */
    if ((path.global || path.is_import) && span_edition(r->session, path.start) == 2015) {
        Binding found = lookup_in_root(r, crate_root(r, scope), name.text, ns);
        /* A macro of 2015 that a later crate calls finds other crates too. */
        if (found.def || r->session->edition == 2015 || ns != NS_TYPE)
            return found;
        return public_binding(r, library_crate(r, scope, name.text));
    }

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
        if (!follows_only_keywords(path, index) && !same_text(name, "self") && !path.is_import)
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
    return def_is(owner, N_MOD);
}

/* The segments before `index` name something that is no scope. */
static PathResult left_for_types(Resolver *r, PathView path, guint index, Namespace ns,
                                 PathResult so_far)
{
    const Def *owner = so_far.binding.def;
    if (!def_is_resolved(owner))
        return so_far;

    /* Imports and macros are resolved before there are types. */
    bool is_early = path.is_import || ns == NS_MACRO;
    if (def_is(owner, N_VARIANT) || (is_early && !def_is(owner, N_TRAIT) && !def_is(owner, N_ENUM)))
        return (PathResult){.missing = path.segments.at[index - 1]};

    so_far.relative = !is_early && index + 1 == path.segments.len;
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

/* Whether the module that lacks a name has an error which explains that. */
static bool is_excused(Def *scope, const Def *owner)
{
    if (owner)
        return owner->is_incomplete;
    return enclosing_module(scope)->is_incomplete;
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
            return left_for_types(r, path, i, ns, result);

        result.binding = lookup_segment(r, scope, path, i, owner, wanted);
        if (!result.binding.def && r->is_expanded && is_excused(scope, owner))
            return (PathResult){.binding = public_binding(r, def_new(r, DEF_ERROR, NULL))};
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
