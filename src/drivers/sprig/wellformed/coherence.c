/* Whether an impl may exist: it must belong to this crate, and overlap no other. */
#include "traits/index.h"
#include "traits/knowable.h"
#include "wellformed/declaration.h"

static bool refuse(Infer *in, Span span, const char *message)
{
    report_or_abandon(in, span, message);
    return false;
}

static bool refuse_header(Infer *in, const Def *impl, const char *message)
{
    return refuse(in, header_span(in->session, impl->node), message);
}

static bool is_local_adt(const Type *type)
{
    return type->kind == TY_ADT && is_local_type(type);
}

/* An impl of another crate's trait needs a local type, with no bare parameter before it. */
static bool check_orphan(Infer *in, const Def *impl, const Type *trait)
{
    if (!def_is_external(trait->def))
        return true;

    const Def *parameter = NULL;
    bool has_local = false;
    for (guint i = 0; i < trait->args.len && !has_local; i++) {
        const Type *type = uncovered(type_arg(trait, i));
        if (is_variable(type))
            abandon(in, "impl for a projection");
        if (!parameter && type->kind == TY_PARAM && type->def->node->kind == N_TYPE_PARAM)
            parameter = type->def;
        has_local = is_local_type(type);
    }

    if (parameter)
        return refuse(in, parameter->node->name.span, "parameter that no local type covers");
    if (!has_local)
        return refuse_header(in, impl, "impl that belongs to another crate");
    return true;
}

/* The TY_IMPLEMENTS that an impl provides, or the type of an inherent one. */
static Type *impl_header(Infer *in, const Def *impl, VfList args)
{
    if (impl->node->path)
        return impl_trait(in, impl, args);
    return shallow_resolve(instantiate(in, lower_self(in->program, impl), args));
}

/* With variables for its parameters, of which its predicates are required. */
static Type *fresh_impl_header(Infer *in, const Def *impl)
{
    VfList args = fresh_args_for_item(in, impl);
    require_predicates(in, impl, args);
    return impl_header(in, impl, args);
}

static bool has_binder(const Node *node)
{
    VfList elements = list_of(node);
    EACH (Node, element, elements)
        if (element->generics || has_binder(element))
            return true;
    return false;
}

/* sprig doesn't keep lifetimes, and so can't tell `for<'a> fn(&'a u8)` from `fn(&'b u8)`. */
static bool may_differ_in_binders(Infer *in, Type *header, const Def *impl, const Def *other)
{
    return contains_kind(in, header, TY_FN_POINTER) || contains_kind(in, header, TY_DYN) ||
           has_binder(impl->node->generics) || has_binder(other->node->generics);
}

static bool overlap(Infer *in, const Def *impl, const Def *other)
{
    Snapshot before = snapshot(in);
    in->is_intercrate = true;
    Type *header = fresh_impl_header(in, impl);
    Outcome outcome = equate_outcome(in, header, fresh_impl_header(in, other));
    if (outcome == HOLDS)
        outcome = select_where_possible(in, before.pending);
    in->is_intercrate = false;

    if (outcome != FAILS && may_differ_in_binders(in, header, impl, other))
        abandon(in, "impls that may overlap");

    rollback_to(in, before);
    return outcome != FAILS;
}

/* The order in which rustc meets them: derived impls are the last to be expanded. */
static bool comes_before(const Def *a, const Def *b)
{
    if (def_is_external(a))
        return true;

    bool a_is_derived = a->derived_for != NULL;
    bool b_is_derived = b->derived_for != NULL;
    if (a_is_derived != b_is_derived)
        return b_is_derived;
    if (a->node->span.lo != b->node->span.lo)
        return a->node->span.lo < b->node->span.lo;
    return a < b;
}

static bool overlaps_earlier_impl(Infer *in, const Def *impl)
{
    Snapshot before = snapshot(in);
    Type *header = impl_trait(in, impl, fresh_args_for_item(in, impl));
    VfList others = possible_impls(in, header, G_MAXUINT);
    rollback_to(in, before);

    EACH (Def, other, others)
        if (other != impl && comes_before(other, impl) && overlap(in, impl, other))
            return true;
    return false;
}

/* Two inherent impls may overlap, but not if both have an item of one name. */
static void check_namesakes(Infer *in, const Def *impl, const Node *item)
{
    Program *p = in->program;
    Symbol name = item->name.text;
    VfList namesakes =
        candidates_for(p, name, crate_associated(p->crate, name), lower_self(p, impl));

    EACH (Def, namesake, namesakes) {
        const Def *other = namesake->parent;
        bool is_inherent = def_is(other, N_IMPL) && !other->node->path;
        if (!is_inherent || !comes_before(impl, other) || other == impl)
            continue;
        if (overlap(in, impl, other))
            refuse(in, header_span(in->session, item), "item that an overlapping impl has too");
    }
}

static bool check_inherent(Infer *in, const Def *impl, const Type *self)
{
    if (impl->node->flags & F_UNSAFE)
        return refuse(in, impl->node->type->span, "inherent impl that is unsafe");
    if (is_variable(self))
        abandon(in, "impl for a projection");
    if (!is_local_type(self))
        return refuse_header(in, impl, "inherent impl of such a type");

    EACH (Node, item, impl->node->list)
        check_namesakes(in, impl, item);
    return true;
}

/* The impl may ask no more of its parameters than the type does. */
static void check_drop_bounds(Infer *in, const Def *impl, const Type *self)
{
    Snapshot before = snapshot(in);
    VfList assumed = in->assumed;
    in->assumed = (VfList){0};
    assume_predicates(in, self->def, self->args);

    require_predicates(in, impl, identity_args(in->session, impl));
    Outcome outcome = select_where_possible(in, before.pending);
    if (outcome != HOLDS)
        abandon(in, "`Drop` with bounds that its type lacks");

    rollback_to(in, before);
    in->assumed = assumed;
}

static bool check_drop(Infer *in, const Def *impl, const Type *self)
{
    if (!is_local_adt(self))
        return refuse(in, impl->node->type->span, "`Drop` for such a type");
    EACH (Type, arg, self->args)
        if (shallow_resolve(arg)->kind != TY_PARAM)
            return refuse_header(in, impl, "`Drop` for some arguments");

    check_drop_bounds(in, impl, self);
    return true;
}

static bool check_copy(Infer *in, const Def *impl, Type *self)
{
    if (self->kind != TY_ADT)
        abandon(in, "`Copy` for such a type");

    Span blamed = impl->node->type->span;
    if (impl->derived_for)
        blamed = self->def->node->name.span;
    if (outcome_of(in, lang_predicate(in, "drop", self)) == HOLDS)
        return refuse(in, blamed, "`Copy` for a type with a destructor");

    Snapshot before = snapshot(in);
    VfList fields = all_fields(in->session, self->def->node);
    EACH (Node, field, fields)
        require(in, lang_predicate(in, "copy", instantiate_node(in, field->type, self->args)));
    return prove_or_report(in, before, blamed);
}

/* The traits for which the language has rules of its own. */
static bool check_builtin_trait(Infer *in, const Def *impl, const Type *trait)
{
    const Node *declared = trait->def->node;
    Type *self = type_arg(trait, 0);
    if (node_attribute(declared, "rustc_deny_explicit_impl") ||
        node_attribute(declared, "rustc_paren_sugar"))
        abandon(in, "impl that the language may forbid");
    if (declared->flags & F_AUTO && !is_local_adt(self))
        abandon(in, "impl that the language may forbid");
    if (self->kind == TY_DYN && self->def == trait->def)
        abandon(in, "impl of a trait for its own dyn type");

    if (is_lang(trait->def, "drop"))
        return check_drop(in, impl, self);
    if (is_lang(trait->def, "copy"))
        return check_copy(in, impl, self);
    return true;
}

bool check_coherence(Infer *in, const Def *impl)
{
    Type *header = impl_header(in, impl, identity_args(in->session, impl));
    if (contains_kind(in, header, TY_ERROR))
        return false;
    if (!impl->node->path)
        return check_inherent(in, impl, header);

    if ((impl->node->flags & F_UNSAFE) != (header->def->node->flags & F_UNSAFE))
        return refuse_header(in, impl, "impl not as safe as its trait");

    bool belongs_here = check_orphan(in, impl, header);
    if (!belongs_here)
        return false;
    if (overlaps_earlier_impl(in, impl))
        return refuse_header(in, impl, "impls that overlap");
    return check_builtin_trait(in, impl, header);
}
