/* What the bounds on an expected type say of a closure or an `async` block. */
#include "traits/builtin.h"
#include "typeck/common.h"

static Type *expected_type(Checker *c, Expected expected)
{
    if (!expected.type)
        return type_unit(c->session);
    return resolve_with_obligations(c, expected.type);
}

/* From `<F as FnOnce<(A, B)>>::Output == R`. NULL for any other bound. */
static Type *signature_from(Checker *c, const Type *bound)
{
    if (bound->kind != TY_EQUALS)
        return NULL;
    const Type *projection = type_arg(bound, 0);
    if (!same_text(projection->def->name, "Output"))
        return NULL;
    const Type *inputs = type_arg(projection, 1);
    if (inputs->kind != TY_TUPLE)
        return NULL;

    Type *signature = type_new(c->session, TY_FN_POINTER, NULL, inputs->args);
    push(c, &signature->args, type_arg(bound, 1));
    return normalized(c->in, signature);
}

static const Def *trait_of_bound(const Type *bound)
{
    if (bound->kind == TY_EQUALS)
        return type_arg(bound, 0)->def->parent;
    return bound->def;
}

/* The one that asks more of a closure. */
static ClosureKind stricter_kind(ClosureKind a, ClosureKind b)
{
    if (a == KIND_FN || b == KIND_FN)
        return KIND_FN;
    if (a == KIND_FN_MUT || b == KIND_FN_MUT)
        return KIND_FN_MUT;
    return KIND_FN_ONCE;
}

ExpectedClosure expected_closure(Checker *c, Expected expected)
{
    Type *type = expected_type(c, expected);
    if (type->kind == TY_FN_POINTER)
        return (ExpectedClosure){.signature = type, .kind = KIND_FN};

    ExpectedClosure wanted = {.kind = KIND_UNKNOWN};
    VfList bounds = expected_bounds(c, type);
    EACH (Type, bound, bounds) {
        ClosureKind kind = kind_of_trait(trait_of_bound(bound));
        if (kind == KIND_UNKNOWN)
            continue;

        wanted.kind = stricter_kind(wanted.kind, kind);
        if (!wanted.signature)
            wanted.signature = signature_from(c, bound);
    }
    return wanted;
}

Type *expected_output(Checker *c, Expected expected)
{
    VfList bounds = expected_bounds(c, expected_type(c, expected));
    EACH (Type, bound, bounds)
        if (bound->kind == TY_EQUALS && is_lang(type_arg(bound, 0)->def, "future_output"))
            return normalized(c->in, type_arg(bound, 1));
    return NULL;
}
