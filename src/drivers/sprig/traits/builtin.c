#include "traits/objects.h"
#include "traits/rules.h"

RuleAnswer require_of(Infer *in, const Type *goal, Type *part)
{
    require(in, trait_predicate(in, goal->def, part, NULL));
    return RULE_HOLDS;
}

RuleAnswer require_of_all(Infer *in, const Type *goal, VfList parts)
{
    EACH (Type, part, parts)
        require_of(in, goal, part);
    return RULE_HOLDS;
}

RuleAnswer require_of_captures(Infer *in, const Type *goal, const Type *closure)
{
    Type *captures = type_arg(closure, CLOSURE_CAPTURES);
    if (captures->kind == TY_VAR)
        return RULE_UNDECIDED;
    return require_of(in, goal, captures);
}

bool is_plainly_sized(const Type *type)
{
    switch (type->kind) {
    case TY_ADT:
        return !def_is(type->def, N_STRUCT) || !type->def->node->list.len;
    case TY_TUPLE:
        return is_unit(type);
    case TY_ERROR:
    case TY_VAR:
        return false;
    default:
        return !is_unsized(type) && !type_is_abstract(type);
    }
}

/* Whether a written type is Sized whatever its arguments are. */
static bool is_always_sized(Infer *in, const Type *written)
{
    for (int depth = 0; depth < MAX_NESTING && !is_plainly_sized(written); depth++) {
        if (written->kind != TY_ADT)
            return false;

        VfList fields = written->def->node->list;
        const Node *last = fields.at[fields.len - 1];
        written = lower_type(in->program, last->type);
    }
    return is_plainly_sized(written) && (written->kind == TY_ADT || type_is_structural(written));
}

static RuleAnswer solve_sized(Infer *in, Type *goal, Type *self)
{
    if (is_plainly_sized(self) || is_always_sized(in, self))
        return RULE_HOLDS;
    if (self->kind == TY_TUPLE)
        return require_of(in, goal, type_last_arg(self));
    if (self->kind == TY_ADT)
        return require_of(in, goal, last_field(in, self));
    return RULE_FAILS;
}

static RuleAnswer solve_copy_or_clone(Infer *in, Type *goal, Type *self)
{
    if (self->kind == TY_TUPLE)
        return require_of_all(in, goal, self->args);
    if (self->kind == TY_CLOSURE)
        return require_of_captures(in, goal, self);
    if (is_variable(self) || type_is_fn(self))
        return RULE_HOLDS;
    return RULE_ASKS_IMPLS;
}

static RuleAnswer always_holds(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal,
                               G_GNUC_UNUSED Type *self)
{
    return RULE_HOLDS;
}

static RuleAnswer solve_tuple(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, Type *self)
{
    return self->kind == TY_TUPLE ? RULE_HOLDS : RULE_FAILS;
}

static RuleAnswer solve_fn_ptr(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, Type *self)
{
    return self->kind == TY_FN_POINTER ? RULE_HOLDS : RULE_FAILS;
}

static RuleAnswer solve_future(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, Type *self)
{
    return self->kind == TY_COROUTINE ? RULE_HOLDS : RULE_ASKS_IMPLS;
}

static RuleAnswer solve_unsize_trait(Infer *in, Type *goal, Type *self)
{
    static const RuleAnswer answers[] = {
        [HOLDS] = RULE_HOLDS, [UNDECIDED] = RULE_UNDECIDED, [FAILS] = RULE_FAILS};
    return answers[solve_unsize(in, self, type_arg(goal, 1))];
}

/* `trait A = B;` holds where its bounds do. */
static RuleAnswer solve_trait_alias(Infer *in, Type *goal, G_GNUC_UNUSED Type *self)
{
    require_predicates(in, goal->def, goal->args);
    return RULE_HOLDS;
}

static const struct {
    const char *lang_items;
    Rule *rule;
} rules[] = {
    {"sized", solve_sized},
    {"copy clone", solve_copy_or_clone},
    {"fn fn_mut fn_once", solve_fn_trait},
    {"meta_sized pointee_sized destruct discriminant_kind pointee_trait", always_holds},
    {"async_fn async_fn_mut async_fn_once", solve_async_fn},
    {"tuple_trait", solve_tuple},
    {"fn_ptr_trait", solve_fn_ptr},
    {"future_trait", solve_future},
    {"unsize", solve_unsize_trait},
};

static Rule *rule_for(const Def *trait)
{
    if (trait->node->flags & F_ALIAS)
        return solve_trait_alias;
    if (trait->node->flags & F_AUTO)
        return solve_auto_trait;
    if (!trait->lang)
        return NULL;

    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        if (vf_is_one_of(trait->lang, rules[i].lang_items))
            return rules[i].rule;
    return NULL;
}

bool solve_builtin(Infer *in, Type *goal, Outcome *outcome)
{
    static const Outcome outcomes[] = {
        [RULE_HOLDS] = HOLDS, [RULE_UNDECIDED] = UNDECIDED, [RULE_FAILS] = FAILS};

    Rule *rule = rule_for(goal->def);
    if (!rule)
        return false;

    RuleAnswer answer = rule(in, goal, type_arg(goal, 0));
    if (answer == RULE_ASKS_IMPLS)
        return false;

    *outcome = outcomes[answer];
    return true;
}

static Type *pointer_metadata(Infer *in, Type *self)
{
    const Type *tail = tail_of(in, self);
    if (tail->kind == TY_STR || tail->kind == TY_SLICE)
        return type_primitive(in->session, "usize");

    if (outcome_of(in, lang_predicate(in, "sized", self)) != HOLDS)
        abandon(in, "metadata of such a pointer");
    return type_unit(in->session);
}

Type *builtin_projection(Infer *in, const Type *projection)
{
    const Def *trait = projection->def->parent;
    Type *self = type_arg(projection, 0);
    if (is_lang(trait, "future_trait") && self->kind == TY_COROUTINE)
        return type_arg(self, 0);
    if (is_lang(trait, "pointee_trait"))
        return pointer_metadata(in, self);
    if (kind_of_trait(trait) != KIND_UNKNOWN)
        return callable_projection(in, projection);
    return NULL;
}
