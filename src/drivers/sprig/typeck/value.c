/* What a path in an expression or a pattern names, and with which generic arguments. */
#include "traits/builtin.h"
#include "typeck/trait_uses.h"

static void require_usable(Checker *c, const Def *def)
{
    const Type *problem = unusable(c->program, def);
    if (problem)
        abandon(c->in, problem->name);
}

/* A variant has the parameters of its enum. */
static const Def *generic_owner(const Def *def)
{
    return def_is(def, N_VARIANT) ? def->parent : def;
}

void use_item(Checker *c, Node *node, const Def *item, VfList inherited, const Node *arguments)
{
    require_usable(c, item);
    const Def *owner = generic_owner(item);
    VfList args = list_copy(inherited);
    const char *why = lower_args(c->program, arguments, owner, &args);
    if (why)
        abandon(c->in, why);
    for (guint i = inherited.len; i < args.len; i++)
        args.at[i] = instantiate(c->in, args.at[i], c->own_args);
    if (args.len > inherited.len && args.len < explicit_generics(owner))
        add_defaults(c->in, owner, &args);
    while (args.len < owner->generics.len)
        vf_list_push(c->session->arena, &args, next_var(c->in, TY_VAR));
    if (item == c->item && def_is(item, N_FN) &&
        contains_kind(c->in, lower_type(c->program, item->node->type), TY_IMPL_RESULT))
        c->in->meets_own_opaque = true;
    if (is_lang(item->parent, "drop"))
        abandon(c->in, "call of a destructor");
    Cause *outer = blame_on(c, node, item);
    require_predicates(c->in, owner, args);
    c->in->origin.cause = outer;
    typed(c->session, node)->target = item;
    find_typed(c->session, node)->args = args;
}

Type *signature_of(Checker *c, const Def *function, VfList args)
{
    return function_signature(c->in, function, args);
}

static Type *own_type(Checker *c, Type *written)
{
    return structurally_resolve(c, instantiate(c->in, written, c->own_args));
}

/* `Trait::name` and `<T as Trait>::name`. */
static Member trait_member(Checker *c, Node *path)
{
    Type *trait = NULL;
    if (path->path) {
        trait =
            own_type(c, lower_trait(c->program, path->path, lower_type(c->program, path->type)));
    } else {
        trait = type_around(c->session, TY_IMPLEMENTS, 0, type_named(c->session, TY_OMITTED, NULL));
        trait->def = node_def(c->session, path);
        const char *why = lower_args(c->program, path_segment(path, 1)->generics,
                                     node_def(c->session, path), &trait->args);
        if (why)
            abandon(c->in, why);
        trait = trait->args.len > 1
                    ? own_type(c, trait)
                    : type_new(c->session, TY_IMPLEMENTS, node_def(c->session, path),
                               fresh_args_for_item(c->in, node_def(c->session, path)));
    }
    const Def *item = trait->def ? crate_member(c->program->crate, trait->def,
                                                path_segment(path, 0)->name.text, NS_VALUE)
                                 : NULL;
    if (!item)
        abandon(c->in, "item that the trait lacks");
    return (Member){item, trait->args};
}

static Member struct_behind(Checker *c, Type *written)
{
    const Type *type = own_type(c, written);
    if (type->kind != TY_ADT)
        abandon(c->in, "path that names no struct");
    return (Member){type->def, type->args};
}

/* The item of a path whose last segment depends on a type. No item if that type has an error. */
static Member relative_member(Checker *c, Node *path, Namespace ns)
{
    if (path->path || def_is(node_def(c->session, path), N_TRAIT))
        return trait_member(c, path);
    Type *self = resolve_with_obligations(
        c, instantiate(c->in, lower_qualifier(c->program, path, true), c->own_args));
    if (has_error(c, self))
        return (Member){0};
    bool is_enum = self->kind == TY_ADT && def_is(self->def, N_ENUM);
    const Def *variant =
        is_enum ? crate_member(c->program->crate, self->def, path_segment(path, 0)->name.text, ns)
                : NULL;
    if (!variant && ns == NS_TYPE)
        return struct_behind(c, lower_projection(c->program, path));
    if (!variant && is_enum &&
        crate_member(c->program->crate, self->def, path_segment(path, 0)->name.text, NS_TYPE))
        abandon(c->in, "path that names no value");
    return variant ? (Member){variant, self->args} : find_associated(c, path, self);
}

/* False if the path has an error. */
static bool use_path(Checker *c, Node *node, Namespace ns)
{
    Node *path = node->path;
    const Node *arguments = path_segment(path, 0)->generics;
    Member member = {node_def(c->session, path)};
    if (path->flags & F_RELATIVE) {
        member = relative_member(c, path, ns);
    } else if (node_def(c->session, path)->kind == DEF_SELF ||
               def_is(node_def(c->session, path), N_ALIAS)) {
        member = struct_behind(
            c, lower_def(c->program, node_def(c->session, path), path_segment(path, 0), true));
        arguments = NULL;
    } else if (def_is(node_def(c->session, path), N_VARIANT) && !arguments && path->list.len > 1) {
        arguments = path_segment(path, 1)->generics;
    }
    if (!member.item || member.item->kind == DEF_ERROR)
        return false;
    if (member.item->kind != DEF_ITEM)
        abandon(c->in,
                member.item->unsupported ? member.item->unsupported : "path that names no item");
    use_item(c, node, member.item, member.args, arguments);
    return true;
}

Type *check_value_path(Checker *c, Node *node)
{
    if (!use_path(c, node, NS_VALUE))
        return error_type(c);
    const Def *item = find_typed(c->session, node)->target;
    VfList args = find_typed(c->session, node)->args;
    if (def_is(item, N_CONST) || def_is(item, N_STATIC))
        return instantiate(c->in, lower_type(c->program, item->node->type), args);
    if (item->node->flags & F_UNIT)
        return type_new(c->session, TY_ADT, generic_owner(item), args);
    if (!def_is(item, N_FN) && !(item->node->flags & F_TUPLE))
        abandon(c->in, "path that names no value");
    return type_new(c->session, TY_FN_DEF, item, args);
}

Type *check_struct_path(Checker *c, Node *node)
{
    if (!use_path(c, node, NS_TYPE))
        return error_type(c);
    const Def *item = find_typed(c->session, node)->target;
    if (!def_is(item, N_STRUCT) && !def_is(item, N_VARIANT) && !def_is(item, N_UNION))
        abandon(c->in, "path that names no struct");
    return type_new(c->session, TY_ADT, generic_owner(item), find_typed(c->session, node)->args);
}
