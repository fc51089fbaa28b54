/* "Type annotations needed": a variable that nothing decides. A body has at most one such error.
 * Where rustc may know more than sprig does, the body is abandoned instead. */
#include "typeck/blame.h"

#define NEEDS_ANNOTATION "type that needs an annotation"

static Type *first_variable(Type *type)
{
    type = shallow_resolve(type);
    if (type->kind == TY_VAR)
        return type;

    Type *found = NULL;
    for (guint i = 0; i < type->args.len && !found; i++)
        found = first_variable(type->args.at[i]);
    return found;
}

/* A bound on a known type that waits for its other arguments. Where impls alone decide it, rustc
 * waits too; among bounds and built-in rules it has preferences that sprig may lack. */
static bool may_be_decided_by_rustc(Checker *c, Type *predicate)
{
    const Type *self = subject_of(predicate);
    if (self->kind == TY_VAR || is_lang(predicate->def, "sized"))
        return false;
    if (self->kind == TY_CLOSURE)
        return false;

    static const TypeKind doubtful[] = {TY_PARAM, TY_PROJECTION, TY_OPAQUE, TY_DYN, TY_FN_POINTER};
    Type *left = left_side(predicate);
    EACH (Type, arg, left->args)
        for (size_t i = 0; i < G_N_ELEMENTS(doubtful); i++)
            if (contains_kind(c->in, arg, doubtful[i]))
                return true;
    return false;
}

static bool is_in_doubt(Checker *c, const Type *variable)
{
    if (c->in->meets_own_opaque || crate_may_lack_impls(c->program->crate) || c->constant)
        return true;

    /* rustc has an error for each use of a const that is not known. */
    if (variable->is_const || c->has_bounded_hole)
        return true;

    wake_all(c->in);
    EACH (Obligation, waiting, c->in->pending)
        if (may_be_decided_by_rustc(c, waiting->predicate))
            return true;
    return false;
}

Type *report_unknown_type(Checker *c, Type *variable, Span fallback)
{
    if (!is_tainted(c)) {
        Span span = find_infer_source(c, variable);
        if (span.lo == span.hi)
            span = fallback;
        if (span.lo == span.hi || span.mark || is_in_doubt(c, variable))
            abandon(c->in, NEEDS_ANNOTATION);
        report(c, span, NEEDS_ANNOTATION);
    }

    Type *error = error_type(c);
    unify(c->in, variable, error);
    return error;
}

/* `Trait::name`, where nothing says for which type. */
static bool is_use_of_bare_trait(Checker *c, const Obligation *waiting)
{
    const Cause *cause = waiting->cause;
    if (!cause || !cause->item || cause->node->kind != N_NAME || waiting->parent)
        return false;

    const Def *trait = cause->item->parent;
    if (waiting->predicate->def != trait || subject_of(waiting->predicate)->kind != TY_VAR)
        return false;
    if (cause->node->path->type || node_def(c->session, cause->node->path) != trait)
        return false;

    /* An argument would be blamed if it had Self in its type. */
    EACH (Node, input, cause->item->node->list)
        if (mentions_parameter(lower_type(c->program, input->type), trait->generics.at[0]))
            return false;
    return true;
}

/* Those for Sized come last. NULL if none is pending. */
static const Obligation *first_ambiguity(const Checker *c)
{
    EACH (Obligation, waiting, c->in->pending)
        if (!is_lang(waiting->predicate->def, "sized"))
            return waiting;
    return c->in->pending.len ? c->in->pending.at[0] : NULL;
}

static void report_ambiguity(Checker *c, const Obligation *waiting)
{
    Type *variable = first_variable(waiting->predicate);
    if (!variable || is_in_doubt(c, variable))
        abandon(c->in, "bound that needs an annotation");

    if (is_use_of_bare_trait(c, waiting)) {
        report(c, default_span_of_use(waiting->cause), "use of a trait's item for no known type");
        return;
    }

    Span fallback = {0};
    const Cause *cause = waiting->cause;
    if (cause && (cause->node->kind == N_TYPE_IMPL || cause->node->kind == N_ARRAY))
        fallback = cause->span;
    report_unknown_type(c, variable, fallback);
}

/* Of the node's type, arguments and adjustments; or NULL. */
static Type *undecided_variable(Checker *c, const Typed *result)
{
    if (contains_kind(c->in, result->type, TY_VAR))
        return first_variable(result->type);

    EACH (Type, arg, result->args)
        if (contains_kind(c->in, arg, TY_VAR))
            return first_variable(arg);
    EACH (Adjustment, adjustment, result->adjustments)
        if (contains_kind(c->in, adjustment->type, TY_VAR))
            return first_variable(adjustment->type);
    return NULL;
}

/* Walking every type here also bounds what the output has to print. */
void require_all_decided(Checker *c)
{
    wake_all(c->in);
    const Obligation *waiting = first_ambiguity(c);
    if (waiting) {
        report_ambiguity(c, waiting);
        return;
    }

    EACH (Node, node, c->checked) {
        Type *variable = undecided_variable(c, typed_of(c, node));
        if (variable) {
            Span fallback = node->kind == N_ARRAY ? node->span : (Span){0};
            report_unknown_type(c, variable, fallback);
            return;
        }
    }
}
