/* Auto traits such as Send, which a type has if all its parts do. */
#include "traits/index.h"
#include "traits/rules.h"

/* The hash tables wrap those of a crate that the snapshot leaves out. One that borrows nothing
 * holds values of its arguments' types. */
static bool owns_its_arguments(const Def *adt)
{
    VfList parameters = list_of(adt->node->generics);
    if (!def_is_external(adt) || !parameters.len)
        return false;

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

RuleAnswer solve_auto_trait(Infer *in, Type *goal, Type *self)
{
    if (is_variable(self))
        return RULE_HOLDS;
    if (self->kind == TY_OPAQUE || self->kind == TY_COROUTINE)
        abandon(in, "auto trait of a hidden type");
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
