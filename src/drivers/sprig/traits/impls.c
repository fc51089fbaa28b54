#include "traits/impls.h"

#include "traits/index.h"

static Namespace namespace_of(const Node *item)
{
    return item->kind == N_ALIAS ? NS_TYPE : NS_VALUE;
}

/* A function's parameters and result, or a const's type. */
static Type *outline(Infer *in, const Node *item, VfList args)
{
    Type *types = type_around(in->session, TY_TUPLE, 0,
                              instantiate(in, written_type(in->program, item->type), args));
    EACH (Node, parameter, item->list)
        vf_list_push(in->session->arena, &types->args,
                     instantiate(in, written_type(in->program, parameter->type), args));
    return types;
}

static bool matches_declaration(Infer *in, const Def *item, const Def *declared, const Type *trait)
{
    const Node *node = item->node;
    if (declared->unsupported || node->kind != declared->node->kind ||
        node->flags & (F_UNSAFE | F_CONST) & ~(declared->node->flags & F_UNSAFE))
        return false;
    if (item->generics.len - item->inherited != declared->generics.len - declared->inherited)
        return false;
    VfList own = identity_args(in->session, item), args = list_copy(trait->args), bounds = {0};
    if (node->kind == N_ALIAS) {
        add_bounds(
            in->program, declared->node->list,
            type_new(in->session, TY_PROJECTION, declared, identity_args(in->session, declared)),
            &bounds);
        EACH (Type, bound, bounds)
            require(in, instantiate(in, bound, args));
        return true;
    }
    for (guint i = item->inherited; i < own.len; i++)
        vf_list_push(in->session->arena, &args, own.at[i]);
    guint assumed = in->assumed.len;
    assume_own_predicates(in, declared, args);
    require_predicates(in, item, own);
    bool same = takes_self(node) == takes_self(declared->node) &&
                unify(in, outline(in, node, own), outline(in, declared->node, args)) &&
                settle(in, 0) == HOLDS;
    in->assumed.len = assumed;
    return same;
}

static void check_items(Infer *in, const Def *impl, const Type *trait)
{
    const Crate *crate = in->program->crate;
    EACH (Node, node, impl->node->list) {
        const Def *declared = crate_member(crate, trait->def, node->name.text, namespace_of(node));
        if (!declared || node->def->unsupported ||
            !matches_declaration(in, node->def, declared, trait))
            abandon(in, "item that doesn't match its trait");
    }
    EACH (Node, node, trait->def->node->list)
        if (!node->body && !crate_member(crate, impl, node->name.text, namespace_of(node)))
            abandon(in, "impl that lacks an item of its trait");
}

static Type *header(Infer *in, const Def *impl)
{
    VfList args = fresh_args(in, impl);
    require_predicates(in, impl, args);
    return impl->node->path ? impl_trait(in, impl, args)
                            : instantiate(in, written_self(in->program, impl), args);
}

static void check_apart(Infer *in, const Def *impl, const Def *other)
{
    if (impl == other)
        return;
    Snapshot before = snapshot(in);
    if (unify(in, header(in, impl), header(in, other)) && settle(in, before.pending) != FAILS)
        abandon(in, "impls that may overlap");
    roll_back(in, before);
}

static void check_inherent(Infer *in, const Def *impl, VfList args)
{
    TypeKind self = known(instantiate(in, written_self(in->program, impl), args))->kind;
    if (impl->node->flags & F_UNSAFE || (self != TY_ADT && self != TY_DYN))
        abandon(in, "inherent impl of such a type");
    EACH (Node, node, impl->node->list) {
        VfList namesakes = candidates_for(in->program, node->name.text,
                                          crate_associated(in->program->crate, node->name.text),
                                          written_self(in->program, impl));
        EACH (Def, namesake, namesakes)
            if (def_is(namesake->parent, N_IMPL) && !namesake->parent->node->path)
                check_apart(in, impl, namesake->parent);
    }
}

void check_impl(Infer *in, const Def *impl, VfList args)
{
    if (!impl->node->path) {
        check_inherent(in, impl, args);
        return;
    }
    const Type *trait = impl_trait(in, impl, args);
    if (trait->kind == TY_ERROR)
        return;
    if ((impl->node->flags ^ trait->def->node->flags) & F_UNSAFE)
        abandon(in, "impl that is not as safe as its trait");
    check_items(in, impl, trait);
    VfList others = candidates_for(in->program, trait->def, trait->def->impls, type_arg(trait, 0));
    EACH (Def, other, others)
        check_apart(in, impl, other);
}
