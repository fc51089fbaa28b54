/* What a path in an expression or a pattern names, and with which generic arguments. */
#include "traits/builtin.h"
#include "typeck/common.h"

/* A variant has the parameters of its enum. */
static const Def *generic_owner(const Def *def)
{
    return def_is(def, N_VARIANT) ? def->parent : def;
}

/* Appends those that the segment, which may be NULL, writes for the item. False if it has an error.
 */
static bool add_written_args(Checker *c, const Node *segment, const Def *item, VfList *args)
{
    if (!segment)
        return true;

    const char *problem = lower_args(c->program, segment->generics, item, args);
    if (!problem)
        return true;

    /* A function's lifetimes may be late-bound, and those have rules of their own. */
    if (def_is(item, N_FN) && same_text(problem, WRONG_LIFETIME_COUNT))
        abandon(c->in, problem);
    if (wrong_arguments(c->program, segment, problem)->kind != TY_ERROR)
        abandon(c->in, problem);

    error_type(c);
    return false;
}

/* If some are written, the rest have their defaults. If none is, all are inferred. */
static VfList complete_args(Checker *c, const Def *owner, VfList inherited, const Node *segment)
{
    VfList args = list_copy(inherited);
    bool is_sound = add_written_args(c, segment, owner, &args);
    for (guint i = inherited.len; i < args.len; i++)
        args.at[i] = instantiate(c->in, args.at[i], c->own_args);

    bool are_some_left_out = args.len > inherited.len && args.len < explicit_generics(owner);
    if (is_sound && are_some_left_out && lacks_arguments(c->program, owner, args.len)) {
        report(c, segment->name.span, WRONG_ARGUMENT_COUNT);
        is_sound = false;
    }
    if (is_sound && are_some_left_out)
        add_defaults(c->in, owner, &args);

    while (args.len < owner->generics.len) {
        const Def *parameter = owner->generics.at[args.len];
        push(c, &args, is_sound ? var_for_parameter(c->in, parameter) : error_type(c));
    }
    return args;
}

static bool returns_opaque(Checker *c, const Def *item)
{
    if (!def_is(item, N_FN))
        return false;
    return contains_kind(c->in, lower_type(c->program, item->node->type), TY_IMPL_RESULT);
}

void use_item(Checker *c, Node *node, const Def *item, VfList inherited, const Node *segment)
{
    const Type *problem = unusable(c->program, item);
    if (problem)
        abandon(c->in, problem->name);

    const Def *owner = generic_owner(item);
    VfList args = complete_args(c, owner, inherited, segment);
    if (item == c->item && returns_opaque(c, item))
        c->in->meets_own_opaque = true;
    if (is_lang(item->parent, "drop"))
        report(c, node->kind == N_METHOD_CALL ? node->name.span : node->span,
               "call of a destructor");

    Cause *outer = blame_on(c, node, item);
    require_predicates(c->in, owner, args);
    restore_blame(c, outer);

    Typed *result = typed(c->session, node);
    result->target = item;
    result->args = args;
}

Type *signature_of(Checker *c, const Def *function, VfList args)
{
    return function_signature(c->in, function, args);
}

static Type *own_type(Checker *c, Type *written)
{
    return structurally_resolve(c, instantiate(c->in, written, c->own_args));
}

/* The TY_IMPLEMENTS of `Trait::name`, whose Self is inferred. */
static Type *unqualified_trait(Checker *c, const Node *path)
{
    const Def *def = node_def(c->session, path);
    Type *self = type_named(c->session, TY_OMITTED, NULL);
    Type *trait = type_around(c->session, TY_IMPLEMENTS, 0, self);
    trait->def = def;
    bool is_sound = add_written_args(c, path_segment(path, 1), def, &trait->args);
    if (!is_sound)
        return error_type(c);

    bool has_written = trait->args.len > 1;
    if (has_written)
        return own_type(c, trait);
    return type_new(c->session, TY_IMPLEMENTS, def, fresh_args_for_item(c->in, def));
}

/* `Trait::name` and `<T as Trait>::name`. */
static Member trait_member(Checker *c, Node *path)
{
    const Type *trait;
    if (path->path)
        trait =
            own_type(c, lower_trait(c->program, path->path, lower_type(c->program, path->type)));
    else
        trait = unqualified_trait(c, path);

    if (trait->kind == TY_ERROR)
        return (Member){0};

    const Def *item = trait_item(c, trait->def, path_segment(path, 0)->name.text, NS_VALUE);
    return (Member){.item = item, .args = trait->args};
}

static Member struct_behind(Checker *c, Type *written)
{
    const Type *type = own_type(c, written);
    if (type->kind == TY_ERROR)
        return (Member){0};
    if (type->kind != TY_ADT)
        abandon(c->in, "path that names no struct");
    return (Member){.item = type->def, .args = type->args};
}

/* NULL if the type is no enum, or has no such variant. */
static const Def *variant_of(const Checker *c, const Type *type, const Node *path, Namespace ns)
{
    if (type->kind != TY_ADT || !def_is(type->def, N_ENUM))
        return NULL;
    return crate_member(c->program->crate, type->def, path_segment(path, 0)->name.text, ns);
}

/* The item of a path whose last segment depends on a type. No item if that type has an error. */
static Member relative_member(Checker *c, Node *path, Namespace ns)
{
    if (path->path || def_is(node_def(c->session, path), N_TRAIT))
        return trait_member(c, path);

    Type *qualifier = lower_qualifier(c->program, path, /*optional=*/true);
    Type *self = resolve_with_obligations(c, instantiate(c->in, qualifier, c->own_args));
    if (has_error(c, self))
        return (Member){0};

    const Def *variant = variant_of(c, self, path, ns);
    if (variant)
        return (Member){.item = variant, .args = self->args};
    if (ns == NS_TYPE)
        return struct_behind(c, lower_projection(c->program, path));

    /* A variant with braces is no value. */
    if (variant_of(c, self, path, NS_TYPE))
        abandon(c->in, "path that names no value");
    return find_associated(c, path, self);
}

/* False if the path has an error. */
static bool use_path(Checker *c, Node *node, Namespace ns)
{
    Node *path = node->path;
    const Def *def = node_def(c->session, path);
    const Node *last = path_segment(path, 0);
    const Node *segment = last;

    Member member = {.item = def};
    if (path->flags & F_RELATIVE) {
        member = relative_member(c, path, ns);

        /* Such a variant has the arguments of the type before it. */
        if (def_is(member.item, N_VARIANT) && list_of(last->generics).len) {
            prohibit_generics(c->program, last);
            segment = NULL;
        }
    } else if (def->kind == DEF_SELF || def_is(def, N_ALIAS)) {
        member = struct_behind(c, lower_def(c->program, def, last, /*optional=*/true));
        segment = NULL;
    } else if (def_is(def, N_VARIANT) && !last->generics && path->list.len > 1) {
        /* `Option::<u8>::None` */
        segment = path_segment(path, 1);
    }

    const Def *item = member.item;
    if (!item || item->kind == DEF_ERROR)
        return false;
    if (item->kind != DEF_ITEM)
        abandon(c->in, item->unsupported ? item->unsupported : "path that names no item");

    use_item(c, node, item, member.args, segment);
    return true;
}

Type *check_value_path(Checker *c, Node *node)
{
    if (!use_path(c, node, NS_VALUE))
        return error_type(c);

    const Def *item = typed_of(c, node)->target;
    VfList args = typed_of(c, node)->args;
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

    const Typed *result = typed_of(c, node);
    const Def *item = result->target;
    if (!def_is(item, N_STRUCT) && !def_is(item, N_VARIANT) && !def_is(item, N_UNION))
        abandon(c->in, "path that names no struct");
    return type_new(c->session, TY_ADT, generic_owner(item), result->args);
}

static bool is_declared_in_body(const Checker *c, const Def *variable)
{
    if (variable->kind != DEF_LOCAL || !variable->type)
        return false;
    return typed_of(c, variable->node)->body == c->body;
}

/* A local variable or a const parameter. */
static Type *check_variable(Checker *c, Node *expr, const Def *def)
{
    const Node *segment = path_segment(expr->path, 0);
    if (list_of(segment->generics).len)
        return instantiate(c->in, prohibit_generics(c->program, segment), c->own_args);

    typed(c->session, expr)->target = def;
    if (c->constant && !is_declared_in_body(c, def))
        abandon(c->in, "variable in a constant");

    if (def->kind == DEF_LOCAL && def->type)
        return def->type;
    if (!def->node || def->node->kind != N_CONST_PARAM)
        abandon(c->in, "path that names no value");
    return body_type(c, def->node->type);
}

Type *check_name(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    const Def *def = node_def(c->session, expr->path);
    bool is_variable_name = def && (def->kind == DEF_LOCAL || def->kind == DEF_PARAM);
    if (is_variable_name && !(expr->path->flags & F_RELATIVE))
        return check_variable(c, expr, def);
    return check_value_path(c, expr);
}
