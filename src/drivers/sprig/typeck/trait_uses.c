#include "library/library.h"
#include "typeck/common.h"

void require_lang(Checker *c, const char *lang, Type *self, Type *argument)
{
    require(c->in, trait_predicate(c->in, lang_item(c->in, lang), self, argument));
}

void require_standard_trait(Checker *c, const char *path, Type *self)
{
    Type *predicate = type_new(c->session, TY_IMPLEMENTS, standard_item(c, path), (VfList){0});
    push(c, &predicate->args, self);
    require(c->in, predicate);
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

    const Def *associated = trait_item(c, trait, name, NS_TYPE);
    return normalize(c->in, type_new(c->session, TY_PROJECTION, associated, predicate->args));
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
    VfList obligations = obligations_for_self(c->in, type);
    EACH (Obligation, obligation, obligations)
        elaborate(c->in, obligation->predicate, &bounds);
    return bounds;
}

void give_up_on_variables(Checker *c)
{
    EACH (Type, variable, c->in->variables)
        if (shallow_resolve(variable)->kind == TY_VAR)
            unify(c->in, variable, error_type(c));
}
