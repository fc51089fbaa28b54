#include "types/type.h"

Type *type_new(Session *session, TypeKind kind, const Def *def, VfList args)
{
    Type *type = VF_NEW(session->arena, Type);
    *type = (Type){.kind = kind, .def = def, .args = list_copy(args)};
    return type;
}

Type *type_named(Session *session, TypeKind kind, const char *name)
{
    Type *type = type_new(session, kind, NULL, (VfList){0});
    if (name)
        type->name = intern(session, name);
    return type;
}

Type *type_primitive(Session *session, const char *name)
{
    static const TypeKind by_initial[128] = {
        ['!'] = TY_NEVER, ['b'] = TY_BOOL, ['c'] = TY_CHAR, ['f'] = TY_FLOAT,
        ['i'] = TY_INT,   ['s'] = TY_STR,  ['u'] = TY_INT};
    return type_named(session, by_initial[(guchar)name[0]], name);
}

Type *type_unit(Session *session)
{
    return type_named(session, TY_TUPLE, NULL);
}

Type *type_error(Session *session)
{
    return type_named(session, TY_ERROR, NULL);
}

Type *type_param(Session *session, const Def *parameter)
{
    return type_new(session, TY_PARAM, parameter, (VfList){0});
}

Type *type_around(Session *session, TypeKind kind, guint32 flags, Type *inner)
{
    Type *type = type_named(session, kind, NULL);
    type->flags = flags & F_MUTABLE;
    type_push_arg(session, type, inner);
    return type;
}

Type *type_pair(Session *session, TypeKind kind, Type *first, Type *second)
{
    Type *type = type_named(session, kind, NULL);
    type_push_arg(session, type, first);
    type_push_arg(session, type, second);
    return type;
}

Type *type_integer_const(Session *session, Uint128 value)
{
    return type_named(session, TY_CONST, integer_text(session, value));
}

Type *type_head(Session *session, const Type *type)
{
    Type *copy = VF_NEW(session->arena, Type);
    *copy = *type;
    copy->args = (VfList){0};
    return copy;
}

void type_push_arg(Session *session, Type *type, Type *arg)
{
    vf_list_push(session->arena, &type->args, arg);
}

bool have_same_head(const Type *a, const Type *b)
{
    return a->kind == b->kind && a->flags == b->flags && a->name == b->name && a->def == b->def &&
           a->args.len == b->args.len;
}

guint integer_bits(const Type *type)
{
    const char *width = type->name + 1;
    if (same_text(width, "size"))
        return GLIB_SIZEOF_VOID_P * CHAR_BIT;
    return g_ascii_strtoull(width, NULL, 10);
}

VfList identity_args(Session *session, const Def *item)
{
    VfList args = {0};
    EACH (Def, parameter, item->generics)
        vf_list_push(session->arena, &args, type_param(session, parameter));
    return args;
}

Type *closure_kind_type(Session *session, ClosureKind kind)
{
    return type_integer_const(session, kind);
}

ClosureKind closure_kind(const Type *closure)
{
    const Type *kind = type_arg(closure, CLOSURE_KIND);
    if (kind->kind != TY_CONST)
        return KIND_UNKNOWN;
    return (ClosureKind)g_ascii_digit_value(kind->name[0]);
}
