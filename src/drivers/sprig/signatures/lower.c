/* From the syntax of a type to the type, as it is written. */
#include "signatures/signature.h"

const char *abi_of(const Node *node)
{
    if (!(node->flags & F_EXTERN) && node->kind != N_EXTERN_BLOCK)
        return NULL;
    const char *abi = node->token ? node->token->text : "C";
    return same_text(abi, "Rust") ? NULL : abi;
}

Type *unusable(Program *p, const Def *def)
{
    if (def->kind == DEF_ERROR)
        return type_named(p->session, TY_ERROR, NULL);
    if (!def->unsupported && def_is_associated(def))
        def = def->parent;
    return def->unsupported ? unknown_type(p, def->unsupported) : NULL;
}

Type *lower_list(Program *p, TypeKind kind, const Node *node)
{
    Type *type = type_named(p->session, kind, NULL);
    EACH (Node, element, node->list) {
        if (element->kind == N_PARAM && element->flags & F_VARIADIC)
            type->flags |= F_VARIADIC;
        else
            vf_list_push(p->session->arena, &type->args,
                         lower_type(p, element->kind == N_PARAM ? element->type : element));
    }
    if (kind != TY_FN_POINTER)
        return type;
    vf_list_push(p->session->arena, &type->args, lower_type(p, node->type));
    type->flags |= node->flags & F_UNSAFE;
    type->name = abi_of(node) ? intern(p->session, abi_of(node)) : NULL;
    return type;
}

Type *lower_default(Program *p, const Def *parameter)
{
    Node *node = parameter->node;
    if (node && node->kind == N_CONST_PARAM)
        return node->rhs ? lower_const(p, node->rhs, lower_type(p, node->type)) : NULL;
    return node && node->type ? lower_type(p, node->type) : NULL;
}

Type *lower_self(Program *p, const Def *item)
{
    if (def_is(item, N_IMPL))
        return lower_type(p, item->node->type);
    VfList args = identity_args(p->session, item);
    return def_is(item, N_TRAIT) ? args.at[0] : type_new(p->session, TY_ADT, item, args);
}

Type *lower_def(Program *p, const Def *def, const Node *segment, bool optional)
{
    Type *problem = unusable(p, def);
    if (problem)
        return problem;
    if (def->kind != DEF_ITEM && segment->generics)
        return unknown_type(p, "arguments on a type that takes none");
    if (def->kind == DEF_PRIMITIVE)
        return type_primitive(p->session, def->name);
    if (def->kind == DEF_PARAM)
        return type_new(p->session, TY_PARAM, def, (VfList){0});
    if (def->kind == DEF_SELF)
        return lower_self(p, def->owner);

    if (!def_is_adt(def) && !def_is(def, N_ALIAS))
        return unknown_type(p, "path that names no type");

    VfList args = {0};
    const char *why = lower_args(p, segment->generics, def, &args);
    if (why)
        return wrong_arguments(p, segment, why);
    if (optional && !args.len) {
        while (args.len < def->generics.len)
            vf_list_push(p->session->arena, &args, type_named(p->session, TY_OMITTED, NULL));
    }
    if (args.len < def->generics.len && !lower_default(p, def->generics.at[args.len]))
        return wrong_arguments(p, segment, WRONG_ARGUMENT_COUNT);
    return type_new(p->session, def_is(def, N_ALIAS) ? TY_ALIAS : TY_ADT, def, args);
}

Type *lower_qualifier(Program *p, Node *path, bool optional)
{
    return path->type ? lower_type(p, path->type)
                      : lower_def(p, node_def(p->session, path), path_segment(path, 1), optional);
}

/* Counts the `impl Trait` types that start before `wanted`. False if it is not inside `node`. */
static bool count_impls(const Node *node, const Node *wanted, guint *count)
{
    if (!node || node->kind == N_TYPE_FN || node->kind >= N_PAT_BINDING)
        return false;
    if (node == wanted)
        return true;
    *count += node->kind == N_TYPE_IMPL;
    EACH (Node, element, node->list)
        if (count_impls(element, wanted, count))
            return true;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (count_impls(node->children[i], wanted, count))
            return true;
    return false;
}

static Type *lower_impl(Program *p, Node *node)
{
    if (node_def(p->session, node))
        return type_new(p->session, TY_IMPL, node_def(p->session, node), (VfList){0});
    const Def *function = node_owner(p->session, node);
    guint serial = def_is(function, N_FN) && function->node->flags & F_ASYNC;
    if (!def_is(function, N_FN) || !count_impls(function->node->type, node, &serial))
        return def_is(function, N_ALIAS) ? unknown_type(p, "impl Trait in an alias")
                                         : wrong_type(p, node->span, "impl Trait in this place");
    Type *type =
        type_new(p->session, TY_IMPL_RESULT, function, identity_args(p->session, function));
    type->expr = node;
    type->serial = serial;
    return type;
}

static Type *lower(Program *p, Node *node)
{
    Session *s = p->session;
    switch (node->kind) {
    case N_TYPE_PATH:
        if (node->path->flags & F_RELATIVE)
            return lower_projection(p, node->path);
        if (def_is(node_def(s, node->path), N_TRAIT))
            return s->edition < 2021 ? lower_object(p, node)
                                     : wrong_type(p, node->span, "trait in place of a type");
        return lower_def(p, node_def(s, node->path), path_segment(node->path, 0), false);
    case N_TYPE_REF:
        return type_around(s, TY_REF, node->flags, lower_type(p, node->type));
    case N_TYPE_POINTER:
        return type_around(s, TY_POINTER, node->flags, lower_type(p, node->type));
    case N_TYPE_SLICE:
        return type_around(s, TY_SLICE, 0, lower_type(p, node->type));
    case N_TYPE_ARRAY:
        return type_pair(s, TY_ARRAY, lower_type(p, node->type),
                         lower_const(p, node->rhs, type_primitive(s, "usize")));
    case N_TYPE_TUPLE:
        return lower_list(p, TY_TUPLE, node);
    case N_TYPE_FN:
        return lower_list(p, TY_FN_POINTER, node);
    case N_TYPE_DYN:
        return lower_object(p, node);
    case N_TYPE_IMPL:
        return lower_impl(p, node);
    case N_TYPE_NEVER:
        return type_primitive(s, "!");
    case N_TYPE_INFER:
        return type_named(s, TY_OMITTED, NULL);
    default:
        return unknown_type(p, node_describe(node));
    }
}

Type *lower_type(Program *p, Node *node)
{
    if (!node)
        return type_unit(p->session);
    Typed *result = typed(p->session, node);
    if (result->type)
        return result->type;
    /* This is what the type finds if it leads back to itself. */
    result->type = unknown_type(p, "cyclic type");
    if (++p->depth <= MAX_NESTING)
        result->type = lower(p, node);
    p->depth--;
    return result->type;
}

Type *substitute(Program *p, Type *type, VfList args)
{
    if (--p->steps_left < 0)
        return unknown_type(p, "type size limit");
    if (type->kind == TY_PARAM) {
        if (type->def->index < args.len)
            return args.at[type->def->index];
        Type *fallback = ++p->depth <= MAX_NESTING ? lower_default(p, type->def) : NULL;
        fallback = fallback ? substitute(p, fallback, args) : NULL;
        p->depth--;
        return fallback ? fallback : unknown_type(p, "generic parameter out of its scope");
    }
    Type *copy = VF_NEW(p->session->arena, Type);
    *copy = *type;
    copy->args = (VfList){0};
    /* Its syntax no longer describes it. */
    if (type->kind == TY_DYN)
        copy->expr = NULL;
    EACH (Type, arg, type->args)
        vf_list_push(p->session->arena, &copy->args, substitute(p, arg, args));
    return copy;
}
