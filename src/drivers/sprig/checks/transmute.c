/* `transmute` needs two types of one size (E0512). */
#include "checks/checks.h"
#include "consteval/consteval.h"
#include "typeck/common.h"

static bool is_transmute(const Def *def)
{
    return def_is(def, N_FN) && same_text(def->crate_name, "core") &&
           same_text(def->name, "transmute");
}

static bool may_differ_in_size(Checker *c, Type *from, Type *to)
{
    Layout from_layout;
    Layout to_layout;
    bool knows_from = find_layout(c->program, from, &from_layout);
    bool knows_to = find_layout(c->program, to, &to_layout);
    if (knows_from && knows_to)
        return from_layout.size != to_layout.size;

    /* A parameter can have any size. */
    if (from->kind == TY_PARAM && to->kind == TY_PARAM)
        return from->def != to->def;
    return (from->kind == TY_PARAM && knows_to) || (to->kind == TY_PARAM && knows_from);
}

static void visit(Checker *c, Node *node)
{
    visit_children(c, node, visit);
    if (node->kind != N_NAME || !is_transmute(typed_of(c, node)->target))
        return;

    const Type *function = shallow_resolve(typed_of(c, node)->type);
    if (may_differ_in_size(c, type_arg(function, 0), type_arg(function, 1)))
        report(c, node->span, "transmute between types that may differ in size");
}

void check_transmutes(Checker *c, Node *body)
{
    visit(c, body);
}
