/* Gives one path or lifetime its meaning, or reports that it has none. */
#include "resolve/late.h"

static const char WRONG_KIND[] = "name of the wrong kind";

Def *report_name(Resolver *r, Span span, const char *message)
{
    if (r->late.doubt)
        return unknown_def(r, r->late.doubt);

    if (!r->has_failed_glob)
        session_error(r->session, span, message);
    return def_new(r, DEF_ERROR, NULL);
}

static PathResult lookup(Resolver *r, const Node *path, Namespace ns)
{
    return lookup_path(r, r->scope, path_view(path), ns);
}

static bool is_called(const Resolver *r, const Node *path)
{
    const Node *call = r->late.call;
    if (call && call->kind == N_CALL)
        return call->callee->path == path;
    return call && call->path == path;
}

/* With the wrong sort of constructor, the error covers its arguments too. */
static Span span_of_misuse(const Resolver *r, const Node *path, const Def *def)
{
    bool has_fields = def_is(def, N_STRUCT) || def_is(def, N_UNION) || def_is(def, N_VARIANT);
    if (has_fields && !(def->node->flags & F_TUPLE) && is_called(r, path))
        return r->late.call->span;
    return path->span;
}

static Def *report_missing(Resolver *r, const Node *path, Namespace ns, const Node *missing)
{
    for (Namespace elsewhere = 0; elsewhere < NS_COUNT; elsewhere++) {
        if (elsewhere == ns)
            continue;

        const Def *other = lookup(r, path, elsewhere).binding.def;
        if (other && other->kind != DEF_UNKNOWN)
            return report_name(r, span_of_misuse(r, path, other), WRONG_KIND);
    }
    return report_name(r, missing->name.span, "unresolved name");
}

/* `Enum::Variant` as a value, where the variant has named fields. */
static bool names_braced_variant(const Resolver *r, const Node *path, const Def *owner)
{
    if (!def_is(owner, N_ENUM))
        return false;

    const Def *variant = crate_member(r->crate, owner, path_segment(path, 0)->name.text, NS_TYPE);
    return variant && !(variant->node->flags & (F_TUPLE | F_UNIT));
}

static Ident first_name(const Node *path)
{
    const Node *segment = path->list.at[0];
    return segment->name;
}

/* Such a path starts with another crate's `$crate`. */
static bool is_from_library(const Node *path)
{
    return first_name(path).text[0] == '$';
}

/* The library's macros may use what the crate may not. */
static bool names_unstable_item(const Node *path, const Def *def)
{
    bool is_from_macro = path_segment(path, 0)->name.span.mark || is_from_library(path);
    return is_unstable(def) && !is_from_macro;
}

/* Why sprig can't tell whether the path may name what it does, or NULL. */
static const char *doubt_about(const Resolver *r, const Node *path, Namespace ns, PathResult result)
{
    const Def *def = result.binding.def;
    if (names_unstable_item(path, def) && result.relative)
        return "unstable library item";
    /* Whether that is one more error is for borrow checking to say. */
    if (def->may_be_unbound)
        return "variable that an alternative doesn't bind";
    if (result.private && r->late.doubt)
        return r->late.doubt;
    if (def->kind == DEF_SELF && ns == NS_VALUE && is_of_outer_item(r, def))
        return "`Self` of an outer item";
    return NULL;
}

/* A module doesn't hide the primitive type of the same name. */
static Def *prefer_primitive(Resolver *r, const Node *path, Def *def)
{
    const Ident *name = path_single_name(path);
    if (!name || !def_is(def, N_MOD))
        return def;

    Def *primitive = primitive_def(r, name->text);
    return primitive ? primitive : def;
}

/* For a path that names something, which may yet be the wrong thing for its place. */
static Def *check_meaning(Resolver *r, Node *path, NodeKind place, PathResult result)
{
    Def *def = prefer_primitive(r, path, result.binding.def);
    if (!result.relative && !fits_place(def, place))
        return report_name(r, span_of_misuse(r, path, def), WRONG_KIND);

    if (result.relative && names_braced_variant(r, path, def)) {
        Span span = place == N_PAT_TUPLE_STRUCT ? r->late.call->span : path->span;
        return report_name(r, span, "variant with named fields as a value");
    }

    if (result.private && !is_from_library(path))
        report_name(r, result.private->name.span, "private item");
    if (names_unstable_item(path, def))
        session_error(r->session, path->span, "use of an unstable library item");
    if (result.relative)
        path->flags |= F_RELATIVE;
    return def;
}

static Def *def_of_path(Resolver *r, Node *path, NodeKind place)
{
    Namespace ns = namespace_of(place);
    PathResult result = lookup(r, path, ns);
    Def *def = result.binding.def;
    if (!def)
        return report_missing(r, path, ns, result.missing);
    if (result.ambiguous)
        return report_name(r, result.ambiguous->name.span, "ambiguous name");
    if (!def_is_resolved(def))
        return def;

    const char *doubt = doubt_about(r, path, ns, result);
    if (doubt)
        return unknown_def(r, doubt);

    const char *obstacle = why_out_of_reach(r, def);
    if (obstacle)
        return report_name(r, first_name(path).span, obstacle);
    return check_meaning(r, path, place, result);
}

/* `T::A::b` means `<T::A>::b`. */
static void split_last_segment(Resolver *r, Node *path)
{
    Session *session = r->session;
    Node *last = path_segment(path, 0);

    Node *prefix = node_new(session, N_PATH, path->span);
    prefix->flags = path->flags;
    prefix->type = path->type;
    prefix->path = path->path;
    prefix->list = path->list;
    prefix->list.len--;
    prefix->list = list_copy(prefix->list);
    prefix->span = span_join(path->span, path_segment(prefix, 0)->span);

    node_reset(path, N_PATH);
    path->type = node_new(session, N_TYPE_PATH, prefix->span);
    path->type->path = prefix;
    vf_list_push(session->arena, &path->list, last);
}

static bool goes_through_associated_type(Resolver *r, const Node *path)
{
    if (path->type)
        return path->list.len > 1;
    if (path->list.len < 3)
        return false;

    Node prefix = *path;
    prefix.list.len--;
    PathResult result = lookup(r, &prefix, NS_TYPE);
    return result.relative && !def_is(result.binding.def, N_TRAIT);
}

/* `<T as Trait>::name` */
static bool lacks_item(const Resolver *r, const Node *path)
{
    if (!path->path)
        return false;

    const Def *trait = node_def(r->session, path->path);
    if (!def_is(trait, N_TRAIT) || trait->unsupported)
        return false;

    Symbol name = path_segment(path, 0)->name.text;
    return !crate_member(r->crate, trait, name, NS_TYPE) &&
           !crate_member(r->crate, trait, name, NS_VALUE);
}

void resolve_path(Resolver *r, Node *path, NodeKind place)
{
    Session *session = r->session;
    set_node_owner(session, path, r->late.item);
    /* It stands for a macro call that is in error. */
    const Def *given = node_def(session, path);
    if (given && given->kind == DEF_ERROR)
        return;

    if (goes_through_associated_type(r, path))
        split_last_segment(r, path);
    resolve_children(r, path);

    Ident name = path_segment(path, 0)->name;
    if (!path->type)
        set_node_def(session, path, def_of_path(r, path, place));
    else if (lacks_item(r, path))
        set_node_def(session, path, report_name(r, name.span, "item that the trait lacks"));
    else
        path->flags |= F_RELATIVE;

    if (path->flags & F_RELATIVE)
        find_traits(r, path, name.text);
}

/* The parser takes a lone name among generic arguments for a type. */
static bool names_const(Resolver *r, const Node *argument)
{
    if (argument->kind != N_TYPE_PATH || !path_single_name(argument->path))
        return false;
    return !lookup(r, argument->path, NS_TYPE).binding.def &&
           lookup(r, argument->path, NS_VALUE).binding.def;
}

void resolve_argument(Resolver *r, Node *argument)
{
    if (names_const(r, argument))
        argument->kind = N_NAME;

    if (node_is_expr(argument))
        resolve_constant(r, argument, N_ARGUMENTS);
    else
        resolve_node(r, argument);
}

void resolve_lifetime(Resolver *r, const Node *lifetime)
{
    if (vf_is_one_of(lifetime->name.text, "'static '_"))
        return;

    const Def *def = find_local(r, lifetime->name, NS_TYPE);
    if (!def || is_of_outer_item(r, def))
        report_name(r, lifetime->name.span, "undeclared lifetime");
    else if (r->late.hides_generics && def->order < r->late.constant_start)
        report_name(r, lifetime->name.span, "generic parameter in a constant");
}
