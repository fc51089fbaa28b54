/* From the syntax of a type to the type, as it is written. */
#include "library/library.h"
#include "signatures/signature.h"

const char *abi_of(const Node *node)
{
    if (!(node->flags & F_EXTERN) && node->kind != N_EXTERN_BLOCK)
        return NULL;
    if (!node->token)
        return "C";
    if (same_text(node->token->text, "Rust"))
        return NULL;
    return node->token->text;
}

Type *unusable(Program *p, const Def *def)
{
    if (def->kind == DEF_ERROR)
        return type_error(p->session);
    if (def->unsupported)
        return unknown_type(p, def->unsupported);
    if (def_is_associated(def) && def->parent->unsupported)
        return unknown_type(p, def->parent->unsupported);
    return NULL;
}

Type *lower_tuple(Program *p, const Node *node)
{
    Type *tuple = type_unit(p->session);
    EACH (Node, element, node->list)
        type_push_arg(p->session, tuple, lower_type(p, element));
    return tuple;
}

static Type *lower_fn_pointer(Program *p, const Node *node)
{
    Type *pointer = type_named(p->session, TY_FN_POINTER, abi_of(node));
    pointer->flags = node->flags & F_UNSAFE;

    EACH (Node, parameter, node->list) {
        if (parameter->flags & F_VARIADIC)
            pointer->flags |= F_VARIADIC;
        else
            type_push_arg(p->session, pointer, lower_type(p, parameter->type));
    }
    type_push_arg(p->session, pointer, lower_type(p, node->type));
    return pointer;
}

Type *lower_default(Program *p, const Def *parameter)
{
    Node *node = parameter->node;
    if (!node || !node->type)
        return NULL;
    if (node->kind != N_CONST_PARAM)
        return lower_type(p, node->type);
    if (!node->default_value)
        return NULL;
    return lower_const(p, node->default_value, lower_type(p, node->type));
}

Type *lower_self(Program *p, const Def *item)
{
    if (def_is(item, N_IMPL))
        return lower_type(p, item->node->type);
    if (def_is(item, N_TRAIT))
        return type_param(p->session, item->generics.at[0]);
    return type_new(p->session, TY_ADT, item, identity_args(p->session, item));
}

Type *lower_result(Program *p, const Def *function)
{
    if (!(function->node->flags & F_ASYNC))
        return lower_type(p, function->node->type);

    Type *future = type_new(p->session, TY_OPAQUE, function, identity_args(p->session, function));
    future->expr = function->node;
    return future;
}

/* A struct, enum, union or alias. */
static Type *lower_item(Program *p, const Def *item, const Node *segment, bool optional)
{
    VfList args = {0};
    const char *why = lower_args(p, segment->generics, item, &args);
    if (why)
        return wrong_arguments(p, segment, why);

    if (optional && !args.len) {
        while (args.len < item->generics.len)
            vf_list_push(p->session->arena, &args, type_named(p->session, TY_OMITTED, NULL));
    }
    if (lacks_arguments(p, item, args.len))
        return wrong_arguments(p, segment, WRONG_ARGUMENT_COUNT);

    TypeKind kind = def_is(item, N_ALIAS) ? TY_ALIAS : TY_ADT;
    return type_new(p->session, kind, item, args);
}

Type *lower_def(Program *p, const Def *def, const Node *segment, bool optional)
{
    Type *problem = unusable(p, def);
    if (problem)
        return problem;
    if (def_is_adt(def) || def_is(def, N_ALIAS))
        return lower_item(p, def, segment, optional);
    if (def->kind != DEF_ITEM && list_of(segment->generics).len)
        return prohibit_generics(p, segment);

    switch (def->kind) {
    case DEF_PRIMITIVE:
        return type_primitive(p->session, def->name);
    case DEF_PARAM:
        return type_param(p->session, def);
    case DEF_SELF:
        return lower_self(p, def->owner);
    default:
        return unknown_type(p, "path that names no type");
    }
}

Type *lower_qualifier(Program *p, Node *path, bool optional)
{
    if (path->type)
        return lower_type(p, path->type);
    return lower_def(p, node_def(p->session, path), path_segment(path, 1), optional);
}

/* Counts the `impl Trait` types that start before `wanted`. False if it is not inside `node`. */
static bool count_impls(const Node *node, const Node *wanted, guint *count)
{
    if (!node || node->kind == N_TYPE_FN || is_body_syntax(node))
        return false;
    if (node == wanted)
        return true;
    if (node->kind == N_TYPE_IMPL)
        (*count)++;

    bool found = false;
    for (guint i = 0; i < node->list.len && !found; i++)
        found = count_impls(node->list.at[i], wanted, count);
    for (int i = 0; i < NODE_CHILDREN && !found; i++)
        found = count_impls(node->children[i], wanted, count);
    return found;
}

static Type *lower_impl_trait(Program *p, Node *node)
{
    Session *s = p->session;
    const Def *parameter = node_def(s, node);
    if (parameter)
        return type_new(s, TY_IMPL, parameter, (VfList){0});

    const Def *function = node_owner(s, node);
    if (def_is(function, N_ALIAS))
        return unknown_type(p, "impl Trait in an alias");

    guint serial = 0;
    bool is_in_result = def_is(function, N_FN) && count_impls(function->node->type, node, &serial);
    if (!is_in_result)
        return wrong_type(p, node->span, "impl Trait in this place");

    /* The future is the first opaque type of an `async fn`. */
    if (function->node->flags & F_ASYNC)
        serial++;

    Type *type = type_new(s, TY_IMPL_RESULT, function, identity_args(s, function));
    type->expr = node;
    type->serial = serial;
    return type;
}

static Type *lower_path(Program *p, Node *node)
{
    Node *path = node->path;
    if (path->flags & F_RELATIVE)
        return lower_projection(p, path);

    const Def *def = node_def(p->session, path);
    if (!def_is(def, N_TRAIT))
        return lower_def(p, def, path_segment(path, 0), /*optional=*/false);
    if (span_edition(p->session, node->span) >= 2021)
        return wrong_type(p, node->span, "trait in place of a type");
    return lower_object(p, node);
}

static Type *lower_array(Program *p, const Node *node)
{
    Type *element = lower_type(p, node->type);
    Type *length = lower_const(p, node->length, type_primitive(p->session, "usize"));
    return type_pair(p->session, TY_ARRAY, element, length);
}

static Type *lower_type_uncached(Program *p, Node *node)
{
    Session *s = p->session;
    switch (node->kind) {
    case N_TYPE_PATH:
        return lower_path(p, node);
    case N_TYPE_REF:
        return type_around(s, TY_REF, node->flags, lower_type(p, node->type));
    case N_TYPE_POINTER:
        return type_around(s, TY_POINTER, node->flags, lower_type(p, node->type));
    case N_TYPE_SLICE:
        return type_around(s, TY_SLICE, 0, lower_type(p, node->type));
    case N_TYPE_ARRAY:
        return lower_array(p, node);
    case N_TYPE_TUPLE:
        return lower_tuple(p, node);
    case N_TYPE_FN:
        return lower_fn_pointer(p, node);
    case N_TYPE_DYN:
        return lower_object(p, node);
    case N_TYPE_IMPL:
        return lower_impl_trait(p, node);
    case N_TYPE_NEVER:
        return type_primitive(s, "!");
    case N_TYPE_INFER:
        return type_named(s, TY_OMITTED, NULL);
    case N_TYPE_ERROR:
        return type_named(s, TY_ERROR, NULL);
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
    if (p->depth >= MAX_NESTING)
        return result->type;

    p->depth++;
    result->type = lower_type_uncached(p, node);
    p->depth--;
    return result->type;
}

/* A parameter past the end of `args` takes its default. */
static Type *substitute_parameter(Program *p, const Def *parameter, VfList args)
{
    if (parameter->index < args.len)
        return args.at[parameter->index];

    Type *fallback = lower_default(p, parameter);
    if (!fallback || p->depth >= MAX_NESTING)
        return unknown_type(p, "generic parameter out of its scope");

    p->depth++;
    Type *type = substitute(p, fallback, args);
    p->depth--;
    return type;
}

Type *substitute(Program *p, Type *type, VfList args)
{
    p->steps_left--;
    if (p->steps_left < 0)
        return unknown_type(p, "type size limit");

    type = shallow_resolve(type);
    if (is_variable(type))
        return type;
    if (type->kind == TY_PARAM)
        return substitute_parameter(p, type->def, args);

    Type *copy = type_head(p->session, type);
    EACH (Type, arg, type->args)
        type_push_arg(p->session, copy, substitute(p, arg, args));

    /* Its syntax no longer describes it. */
    if (type->kind == TY_DYN)
        copy->expr = NULL;
    return copy;
}
