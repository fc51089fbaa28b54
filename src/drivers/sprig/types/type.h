/* Types, and the predicates over them. One struct serves both, so that one walk substitutes and
 * unifies them all. */
#pragma once

#include "resolve/resolve.h"

typedef enum {
    TY_ERROR, /* of something that was reported; it fits everywhere */
    TY_VAR,   /* being inferred: `value`, once known */
    TY_INT_VAR,
    TY_FLOAT_VAR,
    TY_NEVER, /* the primitives have a name */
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
    TY_COROUTINE,  /* args: see COROUTINE_OUTPUT */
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

/* The args of a TY_COROUTINE. */
enum {
    COROUTINE_OUTPUT,
    COROUTINE_ARGS /* a tuple of its item's generic arguments; a variable until the body is done */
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
    guint serial;    /* of a variable */
    VfList *waiters; /* the stalled obligations that have a variable, or NULL */
    bool is_const;   /* a variable that stands for a const */
    bool diverges;   /* a variable that `!` was coerced to */
} Type;

Type *type_new(Session *session, TypeKind kind, const Def *def, VfList args);
Type *type_named(Session *session, TypeKind kind, const char *name);
Type *type_primitive(Session *session, const char *name);
Type *type_unit(Session *session);
Type *type_error(Session *session);
Type *type_param(Session *session, const Def *parameter);
/* A reference, pointer or slice. */
Type *type_around(Session *session, TypeKind kind, guint32 flags, Type *inner);
Type *type_pair(Session *session, TypeKind kind, Type *first, Type *second);
Type *type_integer_const(Session *session, Uint128 value);

Type *closure_kind_type(Session *session, ClosureKind kind);
ClosureKind closure_kind(const Type *closure);

/* A copy of the outermost part, with no arguments. */
Type *type_head(Session *session, const Type *type);
void type_push_arg(Session *session, Type *type, Type *arg);
/* Whether the outermost parts are the same, and have as many arguments. `serial` doesn't count. */
bool have_same_head(const Type *a, const Type *b);

/* Roughly as the program would write it, for a message. */
const char *type_text(Session *session, Type *type);

guint integer_bits(const Type *type);

/* The first `count` elements; a push to it leaves the original as it is. */
static inline VfList list_prefix(VfList list, guint count)
{
    list.len = count;
    return list_copy(list);
}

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
    return type->kind == TY_VAR || type->kind == TY_INT_VAR || type->kind == TY_FLOAT_VAR;
}

/* `bool`, `char`, or a number type that is known. */
static inline bool type_is_scalar(const Type *type)
{
    return type->kind == TY_BOOL || type->kind == TY_CHAR || type->kind == TY_INT ||
           type->kind == TY_FLOAT;
}

/* A scalar, `str` or `!`. Each has a `name`. */
static inline bool type_is_primitive(const Type *type)
{
    return type_is_scalar(type) || type->kind == TY_STR || type->kind == TY_NEVER;
}

/* A tuple, reference, pointer, slice or array. */
static inline bool type_is_structural(const Type *type)
{
    return type->kind == TY_TUPLE || type->kind == TY_REF || type->kind == TY_POINTER ||
           type->kind == TY_SLICE || type->kind == TY_ARRAY;
}

/* One that has no name, and is told from its like by `serial`. */
static inline bool type_is_anonymous(const Type *type)
{
    return type->kind == TY_CLOSURE || type->kind == TY_COROUTINE || type->kind == TY_OPAQUE;
}

/* One of which only its bounds are known. */
static inline bool type_is_abstract(const Type *type)
{
    return type->kind == TY_PARAM || type->kind == TY_PROJECTION || type->kind == TY_OPAQUE;
}

/* A function item or a function pointer. */
static inline bool type_is_fn(const Type *type)
{
    return type->kind == TY_FN_DEF || type->kind == TY_FN_POINTER;
}

static inline bool type_is_signed(const Type *type)
{
    return type->kind == TY_INT && type->name[0] == 'i';
}

static inline bool type_is_predicate(const Type *type)
{
    return type->kind == TY_IMPLEMENTS || type->kind == TY_EQUALS;
}

/* The last field of a tuple, or the result of a TY_FN_POINTER. */
static inline Type *type_last_arg(const Type *type)
{
    return type_arg(type, type->args.len - 1);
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
