/* Reports the bounds that don't hold in a body. */
#include "typeck/blame.h"
#include "traits/builtin.h"
#include "types/proof_cache.h"

/* An error that has been reported. */
typedef struct {
    const Obligation *obligation;
    Type *predicate;
    Span span;
} FailedBound;

Cause *blame_on(Checker *c, Node *node, const Def *item)
{
    Cause *earlier = c->in->origin.cause;
    Cause *cause = NULL;
    if (node) {
        cause = VF_NEW(c->session->arena, Cause);
        *cause = (Cause){.node = node, .item = item, .span = node->span};
    }

    c->in->origin.cause = cause;
    if (cause && item)
        typed(c->session, node)->cause = cause;
    return earlier;
}

static const Obligation *root_of(const Obligation *obligation)
{
    while (obligation->parent)
        obligation = obligation->parent;
    return obligation;
}

/* What fails. A projection whose trait is not implemented fails as that trait. */
static Type *failed_predicate(Checker *c, const Obligation *failed)
{
    Type *predicate = failed->predicate;
    if (predicate->kind != TY_EQUALS)
        return predicate;

    const Type *projection = type_arg(predicate, 0);
    Type *trait = parent_predicate(c->in, projection->def, projection->args);
    return outcome_of(c->in, trait) == FAILS ? trait : predicate;
}

static bool is_async_fn_trait(const Def *def)
{
    return def->lang && g_str_has_prefix(def->lang, "async_fn");
}

/* The error for a closure's kind or result is put inside the closure. */
static bool is_blamed_inside_closure(Checker *c, const Obligation *failed)
{
    if (is_async_fn_trait(left_side(root_of(failed)->predicate)->def))
        return true;

    Type *predicate = failed->predicate;
    const Type *closure = subject_of(predicate);
    if (closure->kind != TY_CLOSURE)
        return false;
    if (predicate->kind == TY_EQUALS)
        return true;
    if (kind_of_trait(predicate->def) == KIND_UNKNOWN)
        return false;

    const Type *signature = type_arg(closure, CLOSURE_SIGNATURE);
    VfList inputs = list_prefix(signature->args, signature->args.len - 1);
    return can_unify(c->in, type_new(c->session, TY_TUPLE, NULL, inputs), type_arg(predicate, 1));
}

/* A closure of the wrong kind is blamed at its parameters (E0525). Empty for another failure. */
static Span span_of_wrong_kind(const Obligation *failed)
{
    const Type *predicate = failed->predicate;
    if (predicate->kind != TY_IMPLEMENTS || kind_of_trait(predicate->def) == KIND_UNKNOWN)
        return (Span){0};

    const Type *closure = subject_of(predicate);
    if (closure->kind != TY_CLOSURE || closure->flags & F_ASYNC)
        return (Span){0};
    return closure->expr->name.span;
}

/* Empty where sprig isn't sure of it. */
static Span blamed_span(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    if (!cause || c->in->meets_own_opaque)
        return (Span){0};
    if (is_blamed_inside_closure(c, failed))
        return span_of_wrong_kind(failed);
    if (!cause->item)
        return cause->span;
    return span_in_use(c, failed);
}

static bool implies(Checker *c, Type *stronger, Type *weaker)
{
    VfList implied = {0};
    elaborate(c->in, stronger, &implied);
    EACH (Type, predicate, implied)
        if (predicate->def == weaker->def && can_unify(c->in, predicate, weaker))
            return true;
    return false;
}

static bool is_same_span(Span a, Span b)
{
    return a.lo == b.lo && a.hi == b.hi;
}

/* rustc leaves out an error that follows from another at the same place. A predicate with no cause
 * comes from a type in the signature of an item whose bounds have been required already. */
static bool follows_from_earlier(Checker *c, const Obligation *failed, Type *predicate, Span span)
{
    EACH (FailedBound, earlier, c->failed_bounds) {
        bool has_same_cause = earlier->obligation->cause == failed->cause;
        if (has_same_cause && !failed->cause->item)
            return true;
        if (has_same_cause && root_of(failed)->predicate->kind == TY_EQUALS)
            return true;

        bool is_related = has_same_cause || !failed->cause || is_same_span(earlier->span, span);
        if (is_related && implies(c, earlier->predicate, predicate))
            return true;
    }
    return false;
}

/* Whether rustc reports both depends on the order in which it finds them. */
static bool may_replace_earlier(Checker *c, const Obligation *failed, Type *predicate)
{
    EACH (FailedBound, earlier, c->failed_bounds) {
        if (earlier->obligation->cause != failed->cause)
            continue;
        if (implies(c, predicate, earlier->predicate))
            return true;
    }
    return false;
}

static const char *describe_failure(Checker *c, const Obligation *failed)
{
    const Type *root = root_of(failed)->predicate;
    const Def *trait = root->def;
    if (!trait)
        trait = type_arg(root, 0)->def->parent;
    return vf_arena_printf(c->session->arena, "bound `%s` that doesn't hold", trait->name);
}

/* Errors with one span and one text count as one, so this names the innermost part that fails. */
static const char *explain_failure(Checker *c, const char *message, Type *predicate)
{
    const char *problem = predicate->kind == TY_EQUALS ? "has another" : "lacks";
    return vf_arena_printf(c->session->arena, "%s: `%s` %s `%s`", message,
                           type_text(c->session, subject_of(predicate)), problem,
                           left_side(predicate)->def->name);
}

static void report_failure(Checker *c, const Obligation *failed)
{
    Type *predicate = failed_predicate(c, failed);
    Span span = blamed_span(c, failed);
    if (follows_from_earlier(c, failed, predicate, span))
        return;

    const char *message = describe_failure(c, failed);
    if (span.mark || span.lo == span.hi || may_replace_earlier(c, failed, predicate))
        abandon(c->in, message);
    if (c->failed_bounds.len >= MAX_FAILED_BOUNDS)
        abandon(c->in, "limit of bounds that don't hold");

    FailedBound *reported = VF_NEW(c->session->arena, FailedBound);
    *reported = (FailedBound){.obligation = failed, .predicate = predicate, .span = span};
    push(c, &c->failed_bounds, reported);
    report(c, span, explain_failure(c, message, predicate));
}

bool has_failed_bound_at(const Checker *c, Span span)
{
    EACH (FailedBound, earlier, c->failed_bounds)
        if (is_same_span(earlier->span, span))
            return true;
    return false;
}

/* What has an error is left out of all further errors. */
static void taint_results(Checker *c, const Obligation *failed)
{
    for (; failed; failed = failed->parent)
        if (failed->predicate->kind == TY_EQUALS)
            unify(c->in, type_arg(failed->predicate, 1), error_type(c));
}

Outcome select_body_obligations(Checker *c)
{
    for (;;) {
        Outcome outcome = select_all(c->in);
        if (outcome != FAILS)
            return outcome;

        const Obligation *failed = c->in->failed;
        report_failure(c, failed);
        taint_results(c, failed);
        forget_proofs(c->in, 0);
    }
}
