/* What decides a type's size, and which types can be unsized to which. */
#include "traits/objects.h"

/* Whether it is, or is an alias that leads to, a type that the snapshot doesn't tell. */
static bool is_untold(Program *p, const Type *written, bool is_in_alias)
{
    if (written->kind == TY_UNKNOWN)
        return true;
    if (written->kind == TY_ALIAS)
        return is_untold(p, lower_type(p, written->def->node->type), /*is_in_alias=*/true);

    EACH (Type, argument, written->args) {
        if (is_in_alias && is_untold(p, argument, is_in_alias))
            return true;
    }
    return false;
}

static Type *lower_last_field(Infer *in, const Type *type)
{
    if (type->kind != TY_ADT || !def_is(type->def, N_STRUCT) || !type->def->node->list.len)
        return NULL;

    VfList fields = type->def->node->list;
    const Node *last = fields.at[fields.len - 1];
    Type *written = lower_type(in->program, last->type);

    /* The library wraps a few types of crates that it keeps to itself, all of them sized. */
    if (def_is_external(type->def) && is_untold(in->program, written, /*is_in_alias=*/false))
        return type_unit(in->session);
    return written;
}

Type *last_field(Infer *in, const Type *type)
{
    Type *written = lower_last_field(in, type);
    if (!written)
        return NULL;
    return shallow_resolve(instantiate(in, written, type->args));
}

Type *tail_of(Infer *in, Type *type)
{
    type = shallow_resolve(type);
    Type *last = last_field(in, type);
    if (type->kind == TY_TUPLE && type->args.len)
        last = type_last_arg(type);
    if (!last)
        return type;

    step_in(in);
    Type *tail = tail_of(in, last);
    step_out(in);
    return tail;
}

/* Makes `wanted` the same as the one bound that it can be. */
static Outcome match_one_bound(Infer *in, VfList bounds, Type *wanted)
{
    Type *found = NULL;
    EACH (Type, bound, bounds) {
        if (bound->def != wanted->def || !is_usable_bound(in, bound))
            continue;
        if (!can_unify(in, normalized(in, bound), wanted))
            continue;
        if (found)
            return UNDECIDED;
        found = bound;
    }

    if (!found)
        return FAILS;
    return equate_outcome(in, normalized(in, found), wanted);
}

/* To fewer auto traits, or to a supertrait. */
static Outcome upcast(Infer *in, Type *from, const Type *to)
{
    VfList bounds = inherent_bounds(in, from);
    EACH (Type, predicate, to->args) {
        Outcome outcome = match_one_bound(in, bounds, with_self(in, predicate, from));
        if (outcome != HOLDS)
            return outcome;
    }
    return HOLDS;
}

static Outcome unsize_to_object(Infer *in, Type *from, const Type *to)
{
    EACH (Type, predicate, to->args)
        require(in, with_self(in, predicate, from));
    require(in, lang_predicate(in, "sized", from));
    return HOLDS;
}

static bool mentions(const Type *written, guint parameter)
{
    EACH (Type, arg, written->args)
        if (mentions(arg, parameter))
            return true;
    return written->kind == TY_PARAM && written->def->index == parameter;
}

static bool is_only_in_last_field(Infer *in, const Type *type, guint parameter)
{
    const Type *last = lower_last_field(in, type);
    if (!last || !mentions(last, parameter))
        return false;

    VfList fields = type->def->node->list;
    VfList others = list_prefix(fields, fields.len - 1);
    EACH (Node, field, others)
        if (mentions(lower_type(in->program, field->type), parameter))
            return false;
    return true;
}

/* Only parameters that nothing but the last field uses may differ. */
static Outcome unsize_struct(Infer *in, const Type *from, const Type *to)
{
    bool may_differ = false;
    for (guint i = 0; i < from->args.len; i++) {
        if (is_only_in_last_field(in, from, i)) {
            may_differ = true;
            continue;
        }

        bool same = unify(in, from->args.at[i], to->args.at[i]);
        if (!same)
            return FAILS;
    }
    if (!may_differ)
        return FAILS;

    const Def *unsize = lang_item(in, "unsize");
    require(in, trait_predicate(in, unsize, last_field(in, from), last_field(in, to)));
    return HOLDS;
}

Outcome solve_unsize(Infer *in, Type *from, Type *to)
{
    if (to->kind == TY_VAR)
        return UNDECIDED;
    if (to->kind == TY_DYN && from->kind == TY_DYN)
        return upcast(in, from, to);
    if (to->kind == TY_DYN)
        return unsize_to_object(in, from, to);
    if (to->kind == TY_SLICE && from->kind == TY_ARRAY)
        return equate_outcome(in, type_arg(from, 0), type_arg(to, 0));
    if (to->kind == TY_ADT && from->kind == TY_ADT && from->def == to->def)
        return unsize_struct(in, from, to);
    return FAILS;
}
