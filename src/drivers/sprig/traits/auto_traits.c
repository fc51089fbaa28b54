/* Auto traits such as Send, which a type has if all its parts do. */
#include "traits/index.h"
#include "traits/opaque.h"
#include "traits/rules.h"

#define HIDDEN_TYPE "auto trait of a hidden type"

/* Some of the standard library's types wrap those of a crate that the snapshot leaves out: a hash
 * table, or plain data of libc's. One that borrows nothing holds values of its arguments' types. */
static bool owns_its_arguments(const Def *adt)
{
    if (!def_is_standard(adt))
        return false;

    VfList parameters = list_of(adt->node->generics);
    if (parameters.len == 0)
        return true;

    const Node *first = parameters.at[0];
    return first->kind != N_LIFETIME_PARAM;
}

static RuleAnswer require_of_fields(Infer *in, const Type *goal, const Type *adt)
{
    VfList fields = all_fields(in->session, adt->def->node);
    EACH (Node, field, fields) {
        Type *written = lower_type(in->program, field->type);
        if (written->kind == TY_UNKNOWN && owns_its_arguments(adt->def))
            require_of_all(in, goal, adt->args);
        else
            require_of(in, goal, instantiate(in, written, adt->args));
    }
    return RULE_HOLDS;
}

/* The witness may have more than rustc's, so it can only show that the trait holds. */
static RuleAnswer require_of_witness(Infer *in, const Type *goal, Type *witness, VfList args)
{
    if (is_lang(goal->def, "unpin"))
        return RULE_FAILS;
    if (!witness || !vf_is_one_of(goal->def->name, "Send Sync"))
        abandon(in, HIDDEN_TYPE);

    guint first = in->pending.len;
    require_of(in, goal, reveal_with_args(in, witness, args));
    Outcome outcome = select_where_possible(in, first);
    if (outcome == FAILS)
        abandon(in, HIDDEN_TYPE);
    return RULE_HOLDS;
}

static RuleAnswer solve_for_coroutine(Infer *in, const Type *goal, const Type *coroutine)
{
    const Type *args = type_arg(coroutine, COROUTINE_ARGS);
    if (args->kind == TY_VAR && !is_lang(goal->def, "unpin"))
        return RULE_UNDECIDED;
    return require_of_witness(in, goal, typed(in->session, coroutine->expr)->witness, args->args);
}

/* An opaque type has the auto traits of the type that it hides. */
static RuleAnswer solve_for_opaque(Infer *in, const Type *goal, const Type *opaque)
{
    Type *hidden = hidden_type(in, opaque);
    if (opaque->expr->kind == N_FN)
        return require_of_witness(in, goal, typed(in->session, opaque->expr)->witness,
                                  opaque->args);
    if (!hidden)
        abandon(in, HIDDEN_TYPE);
    return require_of(in, goal, hidden);
}

/* A trait's `impl Trait` result for a Self whose impl is not known. It has only its bounds. */
static bool is_opaque_of_any_impl(const Type *opaque)
{
    return is_opaque_in_trait(opaque) && type_is_abstract(type_arg(opaque, 0));
}

RuleAnswer solve_auto_trait(Infer *in, Type *goal, Type *self)
{
    if (is_variable(self))
        return RULE_HOLDS;
    if (self->kind == TY_COROUTINE)
        return solve_for_coroutine(in, goal, self);
    if (self->kind == TY_OPAQUE && !is_opaque_of_any_impl(self))
        return solve_for_opaque(in, goal, self);
    if (type_is_abstract(self) || self->kind == TY_DYN)
        return RULE_ASKS_IMPLS;

    /* Any impl for a type's head, even one that doesn't apply, turns the rule off. */
    if (possible_impls(in, goal, 0).len)
        return RULE_ASKS_IMPLS;

    if (type_is_fn(self))
        return RULE_HOLDS;
    if (self->kind == TY_CLOSURE)
        return require_of_captures(in, goal, self);
    if (self->kind == TY_ARRAY)
        return require_of(in, goal, type_arg(self, 0));
    if (self->kind == TY_ADT && !is_lang(self->def, "phantom_data"))
        return require_of_fields(in, goal, self);
    return require_of_all(in, goal, self->args);
}
