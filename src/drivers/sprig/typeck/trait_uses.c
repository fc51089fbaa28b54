#include "typeck/trait_uses.h"

#include "traits/builtin.h"
#include "traits/objects.h"

void require_lang(Checker *c, const char *lang, Type *self, Type *argument)
{
    require(c->in, trait_predicate(c->in, lang_item(c->in, lang), self, argument));
}

const Def *trait_item(Checker *c, const Def *trait, const char *name, Namespace ns)
{
    const Def *item = crate_member(c->program->crate, trait, intern(c->session, name), ns);
    if (!item)
        abandon(c->in, "item that the trait lacks");
    return item;
}

Type *project(Checker *c, const Def *trait, const char *name, Type *self, Type *argument)
{
    Type *predicate = trait_predicate(c->in, trait, self, argument);
    require(c->in, predicate);
    return normalize(c->in, type_new(c->session, TY_PROJECTION, trait_item(c, trait, name, NS_TYPE),
                                     predicate->args));
}

Type *project_lang(Checker *c, const char *lang, const char *name, Type *self, Type *argument)
{
    return project(c, lang_item(c->in, lang), name, self, argument);
}

bool implements_lang(Checker *c, const char *lang, Type *self)
{
    return outcome_of(c->in, trait_predicate(c->in, lang_item(c->in, lang), self, NULL)) == HOLDS;
}

bool may_implement(Checker *c, const Def *trait, Type *self, Type *argument)
{
    return outcome_of(c->in, trait_predicate(c->in, trait, self, argument)) != FAILS;
}

VfList expected_bounds(Checker *c, Type *type)
{
    if (type->kind != TY_VAR)
        return inherent_bounds(c->in, type);
    VfList bounds = {0};
    EACH (Obligation, obligation, c->in->pending)
        if (subject_of(obligation->predicate) == type)
            elaborate(c->in, obligation->predicate, &bounds);
    return bounds;
}

static Type *expected_type(Checker *c, Expected expected)
{
    return expected.type ? resolve_with_obligations(c, expected.type) : type_unit(c->session);
}

static Type *signature_from(Checker *c, Type *inputs, Type *result)
{
    if (inputs->kind != TY_TUPLE)
        return NULL;
    Type *signature = type_new(c->session, TY_FN_POINTER, NULL, inputs->args);
    vf_list_push(c->session->arena, &signature->args, result);
    return normalized(c->in, signature);
}

ExpectedClosure expected_closure(Checker *c, Expected expected)
{
    Type *type = expected_type(c, expected);
    if (type->kind == TY_FN_POINTER)
        return (ExpectedClosure){type, KIND_FN};
    ExpectedClosure wanted = {NULL, KIND_UNKNOWN};
    VfList bounds = expected_bounds(c, type);
    EACH (Type, bound, bounds) {
        const Type *projection = bound->kind == TY_EQUALS ? type_arg(bound, 0) : NULL;
        ClosureKind kind = kind_of_trait(projection ? projection->def->parent : bound->def);
        wanted.kind = MIN(wanted.kind, kind);
        if (projection && kind != KIND_UNKNOWN && !wanted.signature &&
            same_text(projection->def->name, "Output"))
            wanted.signature = signature_from(c, type_arg(projection, 1), type_arg(bound, 1));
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

/* `hidden` has each opaque type that was met, followed by its variable. */
static Type *reveal(Checker *c, Type *type, VfList *hidden)
{
    type = shallow_resolve(type);
    if (!type->args.len && type->kind != TY_OPAQUE)
        return type;
    if (type->kind != TY_OPAQUE || type->def != c->item) {
        Type *copy = without_args(c->in, type);
        EACH (Type, arg, type->args)
            vf_list_push(c->session->arena, &copy->args, reveal(c, arg, hidden));
        return copy;
    }
    for (guint i = 0; i < hidden->len; i += 2)
        if (((Type *)hidden->at[i])->serial == type->serial)
            return hidden->at[i + 1];
    Type *variable = next_var(c->in, TY_VAR);
    vf_list_push(c->session->arena, hidden, type);
    vf_list_push(c->session->arena, hidden, variable);
    VfList bounds = lower_opaque_bounds(c->program, type);
    /* rustc has an error for each bound, so only one beside Sized is blamed. */
    Cause *outer =
        blame_on(c, bounds.len == 2 && type->expr == c->item->node->type ? type->expr : NULL, NULL);
    EACH (Type, bound, bounds)
        require(c->in,
                normalized(c->in, reveal(c, instantiate_rigid(c->in, bound, type->args), hidden)));
    c->in->origin.cause = outer;
    return variable;
}

Type *revealed_result(Checker *c)
{
    VfList hidden = {0};
    Type *written = lower_type(c->program, c->item->node->type);
    return normalized(c->in, reveal(c, instantiate_rigid(c->in, written, c->own_args), &hidden));
}
