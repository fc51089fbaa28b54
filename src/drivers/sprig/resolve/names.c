/* Gives one path or lifetime its meaning, or reports that it has none. */
#include "resolve/resolver.h"

Def *report_name(Resolver *r, Span span, const char *message)
{
    if (r->doubt)
        return unknown_def(r, r->doubt);
    if (!r->has_failed_glob)
        session_error(r->session, span, message);
    return def_new(r, DEF_ERROR, NULL);
}

static bool is_of_outer_item(const Resolver *r, const Def *def)
{
    return def->owner && def->owner != r->item && def->owner != r->item->parent;
}

static PathResult lookup(Resolver *r, const Node *path, Namespace ns)
{
    return lookup_path(r, r->scope, (PathView){path->list, path->flags & F_GLOBAL}, ns);
}

/* With the wrong sort of constructor, the error covers its arguments too. */
static Span span_of_misuse(const Resolver *r, const Node *path, const Def *def)
{
    const Node *call = r->call;
    bool is_called = call && (call->kind == N_CALL ? call->lhs : call)->path == path;
    bool has_fields = def_is(def, N_STRUCT) || def_is(def, N_UNION) || def_is(def, N_VARIANT);
    return is_called && has_fields && !(def->node->flags & F_TUPLE) ? call->span : path->span;
}

static Def *report_missing(Resolver *r, const Node *path, Namespace ns, const Node *missing)
{
    const Def *other = NULL;
    for (Namespace elsewhere = 0; elsewhere < NS_COUNT && !other; elsewhere++)
        other = elsewhere == ns ? NULL : lookup(r, path, elsewhere).binding.def;
    if (other)
        return report_name(r, span_of_misuse(r, path, other), "name of the wrong kind");
    return report_name(r, missing->name.span, "unresolved name");
}

/* `Enum::Variant` as a value, where the variant has named fields. */
static bool names_braced_variant(const Resolver *r, const Node *path, const Def *owner)
{
    const Def *variant =
        def_is(owner, N_ENUM)
            ? crate_member(r->crate, owner, path_segment(path, 0)->name.text, NS_TYPE)
            : NULL;
    return variant && !(variant->node->flags & (F_TUPLE | F_UNIT));
}

static bool is_from_library(const Node *path)
{
    return ((const Node *)path->list.at[0])->name.text[0] == '$';
}

/* Why a local or a generic parameter that is in scope may still not be used here, or NULL. */
static const char *why_out_of_reach(const Resolver *r, const Def *def)
{
    if (is_of_outer_item(r, def))
        return "name of an outer item";
    if (!def->owner || def->order > r->constant_start)
        return NULL;
    if (def->kind == DEF_LOCAL)
        return "variable in a constant";
    return def->kind == DEF_PARAM && r->hides_generics ? "generic parameter in a constant" : NULL;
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
    if (def->kind <= DEF_ERROR)
        return def;
    if (is_unstable(def) && !path_segment(path, 0)->name.span.mark && !is_from_library(path))
        return unknown_def(r, "unstable library item");
    /* Whether that is one more error is for borrow checking to say. */
    if (def->may_be_unbound)
        return unknown_def(r, "variable that an alternative doesn't bind");
    if (result.private && r->doubt)
        return unknown_def(r, r->doubt);
    if (is_of_outer_item(r, def) && def->kind == DEF_SELF && ns == NS_VALUE)
        return unknown_def(r, "`Self` of an outer item");
    if (why_out_of_reach(r, def))
        return report_name(r, ((const Node *)path->list.at[0])->name.span,
                           why_out_of_reach(r, def));
    /* A module doesn't hide the primitive type of the same name. */
    Def *primitive = def_is(def, N_MOD) && path_single_name(path)
                         ? primitive_def(r, path_single_name(path)->text)
                         : NULL;
    def = primitive ? primitive : def;
    if (!result.relative && !fits_place(def, place))
        return report_name(r, span_of_misuse(r, path, def), "name of the wrong kind");
    if (result.relative && names_braced_variant(r, path, def))
        return report_name(r, place == N_PAT_TUPLE_STRUCT ? r->call->span : path->span,
                           "variant with named fields as a value");
    if (result.private && !is_from_library(path))
        report_name(r, result.private->name.span, "private item");
    path->flags |= result.relative ? F_RELATIVE : 0;
    return def;
}

/* `T::A::b` means `<T::A>::b`. */
static void split_last_segment(Resolver *r, Node *path)
{
    Node *last = path_segment(path, 0);
    Node *prefix = node_new(r->session, N_PATH, path->span);
    guint32 prefix_id = prefix->id;
    *prefix = *path;
    prefix->id = prefix_id;
    set_node_owner(r->session, prefix, node_owner(r->session, path));

    prefix->list.capacity = --prefix->list.len;
    prefix->span = span_join(path->span, path_segment(prefix, 0)->span);
    node_reset(path, N_PATH);
    path->type = node_new(r->session, N_TYPE_PATH, prefix->span);
    path->type->path = prefix;
    vf_list_push(r->session->arena, &path->list, last);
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
static bool lacks_item(const Resolver *r, const Node *path, Namespace ns)
{
    const Def *trait = path->path ? node_def(r->session, path->path) : NULL;
    Symbol name = path_segment(path, 0)->name.text;
    return def_is(trait, N_TRAIT) && !trait->unsupported &&
           !crate_member(r->crate, trait, name, ns) &&
           !crate_member(r->crate, trait, name, ns == NS_TYPE ? NS_VALUE : NS_TYPE);
}

void resolve_path(Resolver *r, Node *path, NodeKind place)
{
    set_node_owner(r->session, path, r->item);
    if (goes_through_associated_type(r, path))
        split_last_segment(r, path);
    resolve_children(r, path);
    if (!path->type)
        set_node_def(r->session, path, def_of_path(r, path, place));
    else if (lacks_item(r, path, namespace_of(place)))
        set_node_def(r->session, path,
                     report_name(r, path_segment(path, 0)->name.span, "item that the trait lacks"));
    else
        path->flags |= F_RELATIVE;
    if (path->flags & F_RELATIVE)
        find_traits(r, path, path_segment(path, 0)->name.text);
}

/* The parser takes a lone name among generic arguments for a type, but it may be a const. */
void resolve_argument(Resolver *r, Node *argument)
{
    if (argument->kind == N_TYPE_PATH && path_single_name(argument->path) &&
        !lookup(r, argument->path, NS_TYPE).binding.def &&
        lookup(r, argument->path, NS_VALUE).binding.def)
        argument->kind = N_NAME;
    if (argument->kind >= N_LITERAL)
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
}
