/* Reads a type as THIR prints it under -Zverbose-internals, such as
 *
 *     &'{erased} mut std::vec::Vec<T/#0, std::alloc::Global>
 *     [u8; ValTree(Leaf(0x0000000000000003): usize)]
 *     FnDef(DefId(0:3 ~ fixture[77df]::f), [u8])
 */
#pragma once

#include "ids.h"

/* Each kind's comment lists the fields of Ty that it uses. */
typedef enum {
    TY_UNKNOWN,   /* `name` is how the text starts */
    TY_LIFETIME,  /* never among `args` */
    TY_PRIMITIVE, /* name, which is "!" for never */
    TY_PATH,    /* name, args: a struct, enum, union or trait; "{impl}" stands for a `<…>` step */
    TY_PARAM,   /* name, index: a type or const parameter */
    TY_REF,     /* is_mutable, args: the target */
    TY_POINTER, /* likewise */
    TY_SLICE,   /* args: the element */
    TY_ARRAY,   /* args: the element and the length */
    TY_TUPLE,   /* args */
    TY_FN,      /* is_unsafe, is_variadic, abi, args: the inputs and then the output */
    TY_FN_DEF,  /* def, args */
    TY_FOREIGN, /* def: a type of an `extern` block */
    TY_CLOSURE, /* def, args: the parent's, then rustc's own */
    TY_COROUTINE,     /* likewise */
    TY_ASYNC_CLOSURE, /* likewise */
    TY_PROJECTION,    /* def, args: Self first */
    TY_OPAQUE,        /* def, args */
    TY_DYN,           /* args: a TY_PATH, TY_BINDING or TY_AUTO_TRAIT each */
    TY_BINDING,       /* def or name, args: the trait's and then the bound type */
    TY_AUTO_TRAIT,    /* def */
    TY_VALUE,         /* name: a constant's bits in hexadecimal; args: its type */
    TY_BRANCH,        /* args: the parts of a constant that is no scalar, and then its type */
    TY_UNEVALUATED,   /* def, args: a constant that is still an expression */
    TY_PATTERN,       /* args: the base type, and then a TY_RANGE for each range */
    TY_RANGE,         /* args: the start, and the end unless it is the highest value */
    TY_KIND_COUNT,
} TyKind;

typedef struct {
    TyKind kind;
    const char *name;
    const char *abi; /* NULL for Rust's */
    DefId def;
    VfList args; /* of Ty */
    int index;
    bool is_mutable, is_unsafe, is_variadic;
    /* Set for a TY_PATH or TY_DYN inside the trait of a `dyn`. There rustc spells types as in its
     * messages: a parameter is a bare name, an auto trait is a TY_PATH, and arguments that have
     * their default are left out. */
    bool is_abridged;
} Ty;

/* Never NULL: a part that it can't read is a TY_UNKNOWN. */
const Ty *ty_read(VfArena *arena, const char *text);

/* A TY_UNKNOWN if there is no such argument. A negative index counts from the end. */
const Ty *ty_arg(const Ty *ty, int index);
