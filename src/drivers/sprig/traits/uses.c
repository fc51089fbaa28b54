#include "traits/uses.h"

void require_lang(Checker *c, const char *lang, G_GNUC_UNUSED Type *self, G_GNUC_UNUSED Type *argument)
{
    abandon(c->in, lang);
}

Type *project(Checker *c, G_GNUC_UNUSED const Def *trait, const char *name, G_GNUC_UNUSED Type *self, G_GNUC_UNUSED Type *argument)
{
    abandon(c->in, name);
}

Type *project_lang(Checker *c, const char *lang, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Type *self, G_GNUC_UNUSED Type *argument)
{
    abandon(c->in, lang);
}

bool implements_lang(Checker *c, const char *lang, G_GNUC_UNUSED Type *self)
{
    abandon(c->in, lang);
}

Outcome settle_body(Checker *c)
{
    Outcome outcome = settle(c->in, 0);
    if (outcome == FAILS)
        abandon(c->in, "bound that doesn't hold");
    return outcome;
}

Type *finish_method_call(Checker *c, G_GNUC_UNUSED Node *call, G_GNUC_UNUSED Expected expected)
{
    abandon(c->in, "method of the library");
}

ExpectedClosure expected_closure(Checker *c, G_GNUC_UNUSED Expected expected)
{
    abandon(c->in, "closure");
}

Type *expected_output(Checker *c, G_GNUC_UNUSED Expected expected)
{
    abandon(c->in, "async block");
}

void finish_call(G_GNUC_UNUSED Checker *c, G_GNUC_UNUSED Node *call)
{
}

void use_mutably(G_GNUC_UNUSED Checker *c, G_GNUC_UNUSED Node *place)
{
}

Type *check_indexing(Checker *c, G_GNUC_UNUSED Node *expr, G_GNUC_UNUSED Expected expected)
{
    abandon(c->in, "indexing");
}

Type *check_dereference(Checker *c, G_GNUC_UNUSED Node *expr, G_GNUC_UNUSED Expected expected)
{
    abandon(c->in, "dereference");
}

Type *revealed_result(Checker *c)
{
    return body_type(c, c->item->node->type);
}
