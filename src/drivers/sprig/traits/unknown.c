/* Which goals an impl that sprig doesn't know may meet. */
#include "traits/unknown.h"

typedef bool DefTest(const Def *def);

static bool is_local(const Def *def)
{
    return !def_is_external(def);
}

static bool may_mention(Infer *in, Type *type, DefTest *test)
{
    type = shallow_resolve(type);
    if (type->kind == TY_VAR || type->kind == TY_PROJECTION)
        return true;

    bool names_item = type->kind == TY_ADT || type_is_predicate(type);
    bool found = names_item && test(type->def);

    step_in(in);
    for (guint i = 0; i < type->args.len && !found; i++)
        found = may_mention(in, type->args.at[i], test);
    step_out(in);
    return found;
}

bool may_have_unknown_impl(Infer *in, Type *goal)
{
    const Crate *crate = in->program->crate;

    /* By the orphan rule, an impl of this crate mentions one of its types or traits. */
    if (crate->has_unknown_impls)
        return may_mention(in, goal, is_local);
    if (!crate->has_procedural_derives)
        return false;

    /* A derive is taken to write impls only about its own type. */
    return may_mention(in, goal, has_procedural_derive);
}
