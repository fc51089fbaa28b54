/* Types, and the predicates over them. One struct serves both, so that one walk substitutes and
 * unifies them all. */
#pragma once

#include "resolve/resolve.h"

typedef enum {
    TY_ERROR, /* of something that was reported; it fits everywhere */
    TY_VAR,   /* being inferred: `value`, once known */
    TY_INT_VAR,
    TY_FLOAT_VAR,
    TY_NEVER, /* from here to TY_FLOAT: name */
    TY_STR,
    TY_BOOL,
    TY_CHAR,
    TY_INT,
    TY_FLOAT,
    TY_TUPLE,   /* args */
    TY_REF,     /* args: the target; F_MUTABLE */
    TY_POINTER, /* as TY_REF */
    TY_SLICE,   /* args: the element */
    TY_ARRAY,   /* args: the element and the length */
    TY_CONST,   /* name: a const argument's value */
    TY_ADT,     /* def, args */
    /* args: predicates with `()` for Self. Once instantiated, they are the main trait (also in
     * `def`, if there is one), its bindings by name, then the auto traits by name. */
    TY_DYN,
    TY_FN_DEF,     /* def: a function or constructor, args */
    TY_FN_POINTER, /* args: the parameters, then the result; name: the ABI; F_UNSAFE */
    /* These three have def: the item that holds it; expr; serial: its index in that item. */
    TY_CLOSURE,    /* args: see CLOSURE_SIGNATURE; F_ASYNC */
    TY_COROUTINE,  /* args: its output */
    TY_OPAQUE,     /* args: the function's; expr: an N_TYPE_IMPL, or the N_FN of an `async fn` */
    TY_PARAM,      /* def */
    TY_PROJECTION, /* def: an associated type, args: its trait's, then its own */
    /* Only in types as they are written. */
    TY_ALIAS,       /* def, args */
    TY_IMPL,        /* def: the parameter that an `impl Trait` argument stands for */
    TY_IMPL_RESULT, /* as the TY_OPAQUE that it instantiates to */
    TY_CONST_EXPR,  /* expr; name: its value, if sprig can work it out */
    TY_OMITTED,     /* `_` */
    TY_UNKNOWN,     /* name: the construct that sprig can't handle */
    /* Predicates */
    TY_IMPLEMENTS, /* def: a trait, args: Self, then the trait's */
    TY_EQUALS,     /* args: a projection and a type */
} TypeKind;

/* The args of a TY_CLOSURE. The last two are variables until its captures are known. */
enum {
    CLOSURE_SIGNATURE, /* a TY_FN_POINTER */
    CLOSURE_KIND,      /* a closure_kind_type() */
    CLOSURE_CAPTURES   /* a tuple of their types */
};

/* A closure of one kind implements the later traits too. */
typedef enum {
    KIND_FN,
    KIND_FN_MUT,
    KIND_FN_ONCE,
    KIND_UNKNOWN
} ClosureKind;

typedef struct Type {
    TypeKind kind;
    guint32 flags;
    Symbol name;
    const Def *def;
    VfList args;
    struct Type *value;
    Node *expr;
    guint serial;  /* of a variable */
    guint waiter;  /* the number of the first obligation that waits for a variable, or 0 */
    bool diverges; /* a variable that `!` was coerced to */
} Type;

Type *type_new(Session *session, TypeKind kind, const Def *def, VfList args);
Type *type_named(Session *session, TypeKind kind, const char *name);
Type *type_primitive(Session *session, const char *name);
Type *type_unit(Session *session);
/* A reference, pointer or slice. */
Type *type_around(Session *session, TypeKind kind, guint32 flags, Type *inner);
Type *type_pair(Session *session, TypeKind kind, Type *first, Type *second);
Type *type_integer_const(Session *session, Uint128 value);

Type *closure_kind_type(Session *session, ClosureKind kind);
ClosureKind closure_kind(const Type *closure);

guint integer_bits(const Type *type);

/* An item's own parameters, as arguments. */
VfList identity_args(Session *session, const Def *item);

/* Follows the variables that have a value. */
static inline Type *shallow_resolve(Type *type)
{
    while (type->value)
        type = type->value;
    return type;
}

static inline Type *type_arg(const Type *type, guint index)
{
    return shallow_resolve(type->args.at[index]);
}

static inline bool is_variable(const Type *type)
{
    return type->kind >= TY_VAR && type->kind <= TY_FLOAT_VAR;
}

static inline bool is_integer(const Type *type)
{
    return type->kind == TY_INT || type->kind == TY_INT_VAR;
}

static inline bool is_float(const Type *type)
{
    return type->kind == TY_FLOAT || type->kind == TY_FLOAT_VAR;
}

static inline bool is_unit(const Type *type)
{
    return type->kind == TY_TUPLE && !type->args.len;
}

static inline bool is_unsized(const Type *type)
{
    return type->kind == TY_STR || type->kind == TY_SLICE || type->kind == TY_DYN;
}

static inline bool is_pointer_like(const Type *type)
{
    return type->kind == TY_REF || type->kind == TY_POINTER;
}
