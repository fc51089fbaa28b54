/* Whether an impl may exist: it must belong to this crate, and overlap no other. */
#include "traits/index.h"
#include "wellformed/declaration.h"

static bool refuse(Infer *in, Span span, const char *message)
{
    session_error(in->session, span, message);
    return false;
}

/* What is behind references, boxes and pins. */
static Type *uncovered(Type *type)
{
    while (type->kind == TY_REF ||
           (type->kind == TY_ADT && node_attribute(type->def->node, "fundamental")))
        type = type_arg(type, 0);
    return type;
}

static bool is_local(const Type *type)
{
    return (type->kind == TY_ADT || type->kind == TY_DYN) && type->def &&
           !def_is_external(type->def);
}

static bool check_orphan(Infer *in, const Def *impl, const Type *trait)
{
    const Def *parameter = NULL;
    bool has_local = !def_is_external(trait->def);
    for (guint i = 0; i < trait->args.len && !has_local; i++) {
        const Type *type = uncovered(type_arg(trait, i));
        if (is_variable(type))
            abandon(in, "impl for a projection");
        if (type->kind == TY_PARAM && type->def->node->kind == N_TYPE_PARAM && !parameter)
            parameter = type->def;
        has_local = is_local(type);
    }
    if (parameter)
        return refuse(in, parameter->node->name.span, "parameter that no local type covers");
    return has_local ||
           refuse(in, header_span(in->session, impl->node), "impl that belongs to another crate");
}

static Type *header(Infer *in, const Def *impl)
{
    VfList args = fresh_args_for_item(in, impl);
    require_predicates(in, impl, args);
    return impl->node->path ? impl_trait(in, impl, args)
                            : instantiate(in, lower_self(in->program, impl), args);
}

static bool has_binder(const Node *node)
{
    if (!node)
        return false;
    EACH (Node, element, node->list)
        if (element->generics || has_binder(element))
            return true;
    return false;
}

static bool overlap(Infer *in, const Def *impl, const Def *other)
{
    Snapshot before = snapshot(in);
    Type *own = header(in, impl);
    bool meet =
        unify(in, own, header(in, other)) && select_where_possible(in, before.pending) != FAILS;
    /* These may differ in their lifetimes alone, which sprig doesn't keep. */
    if (meet && (contains_kind(in, own, TY_FN_POINTER) || contains_kind(in, own, TY_DYN) ||
                 has_binder(impl->node->generics) || has_binder(other->node->generics)))
        abandon(in, "impls that may overlap");
    rollback_to(in, before);
    return meet;
}

/* The order in which rustc meets them: derived impls are the last to be expanded. */
static bool comes_before(const Def *a, const Def *b)
{
    if (def_is_external(a))
        return true;
    if (!a->node->lhs != !b->node->lhs)
        return !a->node->lhs;
    return a->node->span.lo != b->node->span.lo ? a->node->span.lo < b->node->span.lo : a < b;
}

static bool check_inherent(Infer *in, const Def *impl, const Type *self)
{
    if (impl->node->flags & F_UNSAFE)
        return refuse(in, impl->node->type->span, "inherent impl that is unsafe");
    if (is_variable(self))
        abandon(in, "impl for a projection");
    if (!is_local(self))
        return refuse(in, header_span(in->session, impl->node), "inherent impl of such a type");
    EACH (Node, node, impl->node->list) {
        VfList namesakes = candidates_for(in->program, node->name.text,
                                          crate_associated(in->program->crate, node->name.text),
                                          lower_self(in->program, impl));
        EACH (Def, namesake, namesakes) {
            const Def *other = namesake->parent;
            if (def_is(other, N_IMPL) && !other->node->path && other != impl &&
                overlap(in, impl, other))
                abandon(in, "impls that may overlap");
        }
    }
    return true;
}

static bool check_drop(Infer *in, const Def *impl, const Type *self)
{
    if (self->kind != TY_ADT || !is_local(self))
        return refuse(in, impl->node->type->span, "`Drop` for such a type");
    EACH (Type, arg, self->args)
        if (shallow_resolve(arg)->kind != TY_PARAM)
            return refuse(in, header_span(in->session, impl->node), "`Drop` for some arguments");
    Snapshot before = snapshot(in);
    VfList assumed = in->assumed;
    in->assumed = (VfList){0};
    assume_predicates(in, self->def, self->args);
    require_predicates(in, impl, identity_args(in->session, impl));
    if (select_where_possible(in, before.pending) != HOLDS)
        abandon(in, "`Drop` with bounds that its type lacks");
    rollback_to(in, before);
    in->assumed = assumed;
    return true;
}

static bool check_copy(Infer *in, const Def *impl, Type *self)
{
    if (self->kind != TY_ADT)
        abandon(in, "`Copy` for such a type");
    Span span = impl->node->lhs ? self->def->node->name.span : impl->node->type->span;
    if (outcome_of(in, simple_bound(in->program, lang_item(in, "drop"), self)) == HOLDS)
        return refuse(in, span, "`Copy` for a type with a destructor");
    Snapshot before = snapshot(in);
    VfList fields = all_fields(in->session, self->def->node);
    EACH (Node, field, fields)
        require(in,
                simple_bound(in->program, node_def(in->session, impl->node->path),
                             instantiate(in, lower_type(in->program, field->type), self->args)));
    return prove_or_report(in, before, span);
}

static bool check_special(Infer *in, const Def *impl, const Type *trait)
{
    const Node *declared = trait->def->node;
    Type *self = type_arg(trait, 0);
    if (node_attribute(declared, "rustc_deny_explicit_impl") ||
        node_attribute(declared, "rustc_paren_sugar") ||
        (declared->flags & F_AUTO && !(self->kind == TY_ADT && is_local(self))))
        abandon(in, "impl that the language may forbid");
    if (self->kind == TY_DYN && self->def == trait->def)
        abandon(in, "impl of a trait for its own dyn type");
    if (is_lang(trait->def, "drop"))
        return check_drop(in, impl, self);
    return !is_lang(trait->def, "copy") || check_copy(in, impl, self);
}

bool check_coherence(Infer *in, const Def *impl)
{
    VfList args = identity_args(in->session, impl);
    Type *type = impl->node->path
                     ? impl_trait(in, impl, args)
                     : shallow_resolve(instantiate(in, lower_self(in->program, impl), args));
    if (contains_kind(in, type, TY_ERROR))
        return false;
    if (!impl->node->path)
        return check_inherent(in, impl, type);
    if ((impl->node->flags ^ type->def->node->flags) & F_UNSAFE)
        return refuse(in, header_span(in->session, impl->node), "impl not as safe as its trait");
    if (!check_orphan(in, impl, type))
        return false;
    Snapshot before = snapshot(in);
    VfList others =
        possible_impls(in, impl_trait(in, impl, fresh_args_for_item(in, impl)), G_MAXUINT);
    rollback_to(in, before);
    EACH (Def, other, others)
        if (other != impl && !node_attribute(other->node, "rustc_reservation_impl") &&
            comes_before(other, impl) && overlap(in, impl, other))
            return refuse(in, header_span(in->session, impl->node), "impls that overlap");
    return check_special(in, impl, type);
}
