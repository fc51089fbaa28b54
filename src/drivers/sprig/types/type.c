#include "types/type.h"

Type *type_new(Session *session, TypeKind kind, const Def *def, VfList args)
{
    Type *type = VF_NEW(session->arena, Type);
    *type = (Type){kind, .def = def, .args = list_copy(args)};
    return type;
}

Type *type_named(Session *session, TypeKind kind, const char *name)
{
    Type *type = type_new(session, kind, NULL, (VfList){0});
    type->name = name ? intern(session, name) : NULL;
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

Type *type_around(Session *session, TypeKind kind, guint32 flags, Type *inner)
{
    Type *type = type_named(session, kind, NULL);
    type->flags = flags & F_MUTABLE;
    vf_list_push(session->arena, &type->args, inner);
    return type;
}

Type *type_pair(Session *session, TypeKind kind, Type *first, Type *second)
{
    Type *type = type_around(session, kind, 0, first);
    vf_list_push(session->arena, &type->args, second);
    return type;
}

Type *type_integer_const(Session *session, Uint128 value)
{
    return type_named(session, TY_CONST, integer_text(session, value));
}

guint integer_bits(const Type *type)
{
    return type->name[1] == 's' ? GLIB_SIZEOF_VOID_P * 8
                                : g_ascii_strtoull(type->name + 1, NULL, 10);
}

VfList identity_args(Session *session, const Def *item)
{
    VfList args = {0};
    EACH (Def, parameter, item->generics)
        vf_list_push(session->arena, &args, type_new(session, TY_PARAM, parameter, (VfList){0}));
    return args;
}

Type *closure_kind_type(Session *session, ClosureKind kind)
{
    return type_integer_const(session, kind);
}

ClosureKind closure_kind(const Type *closure)
{
    const Type *kind = type_arg(closure, CLOSURE_KIND);
    return kind->kind == TY_CONST ? (ClosureKind)(kind->name[0] - '0') : KIND_UNKNOWN;
}
