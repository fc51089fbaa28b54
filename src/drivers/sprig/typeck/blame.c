/* Where rustc reports a bound that doesn't hold. */
#include "library/library.h"
#include "typeck/trait_uses.h"
#include "types/proof_cache.h"

Cause *blame_on(Checker *c, Node *node, const Def *item)
{
    Cause *earlier = c->in->origin.cause, *cause = node ? VF_NEW(c->session->arena, Cause) : NULL;
    if (cause)
        *cause = (Cause){node, item, .span = node->span};
    c->in->origin.cause = cause;
    return earlier;
}

static bool mentions(const Type *written, const Def *parameter)
{
    EACH (Type, arg, written->args)
        if (mentions(arg, parameter))
            return true;
    return written->def == parameter;
}

/* The first parameter in the predicate whose index is in [from, to). */
static const Def *first_parameter(const Type *written, guint from, guint to)
{
    if (written->kind == TY_PARAM || written->kind == TY_IMPL)
        return written->def->index >= from && written->def->index < to ? written->def : NULL;
    const Def *found = NULL;
    for (guint i = 0; i < written->args.len && !found; i++)
        found = first_parameter(written->args.at[i], from, to);
    return found;
}

static const Node *explicit_argument(const Node *arguments, guint index)
{
    if (!arguments)
        return NULL;
    EACH (Node, argument, arguments->list)
        if (argument->kind != N_LIFETIME && !index--)
            return argument;
    return NULL;
}

/* How many of the call's arguments have the parameter in their type. `found` is the last. */
static guint arguments_with(Checker *c, const Cause *cause, const Def *parameter, Node **found)
{
    const Node *call = cause->call;
    VfList formal = cause->item->node->list;
    guint count = 0, first = call && call->kind == N_METHOD_CALL;
    for (guint i = 0; call && i < formal.len && i < call->list.len + first; i++) {
        if (!mentions(lower_type(c->program, ((Node *)formal.at[i])->type), parameter))
            continue;
        *found = i < first ? call->lhs : call->list.at[i - first];
        count++;
    }
    return count;
}

/* rustc looks inside these for the part that an impl's condition is about. */
static bool has_parts(const Session *session, const Node *expr)
{
    const Def *callee = expr->kind == N_CALL && find_typed(session, expr->lhs)
                            ? find_typed(session, expr->lhs)->target
                            : NULL;
    return expr->kind == N_TUPLE || expr->kind == N_BORROW || expr->kind == N_STRUCT_LITERAL ||
           def_is(callee, N_STRUCT) || def_is(callee, N_VARIANT);
}

/* Whether no parameter of a method's impl or trait is in the type of an argument. */
static bool is_about_receiver(Checker *c, const Cause *cause)
{
    VfList formal = cause->item->node->list;
    for (guint i = 1; i < formal.len; i++)
        if (first_parameter(lower_type(c->program, ((Node *)formal.at[i])->type), 0,
                            cause->item->inherited))
            return false;
    return true;
}

static const Span *span_in_use(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    const Def *item = cause->item, *parameter = NULL;
    Node *node = cause->node, *argument = NULL;
    bool is_method = node->kind == N_METHOD_CALL;
    if (!def_is(item, N_FN) || (!is_method && node->kind != N_NAME))
        return NULL;
    if (failed->written && failed->written->kind == TY_IMPLEMENTS)
        parameter = first_parameter(failed->written, item->inherited, G_MAXUINT);
    else if (failed->written)
        return NULL;
    if (parameter) {
        const Node *given =
            explicit_argument(is_method ? node->generics : path_segment(node->path, 0)->generics,
                              parameter->index - item->inherited);
        if (given)
            return given->kind == N_TYPE_INFER ? NULL : &given->span;
    } else if (!failed->written && !is_method && node->path->type && node->path->path &&
               item->inherited == 1) {
        return &node->path->type->span;
    } else if (!failed->written && !is_method && item->inherited == 1 &&
               def_is(node_def(c->session, node->path), N_TRAIT)) {
        parameter = item->generics.at[0];
    } else {
        return is_method && is_about_receiver(c, cause) ? &node->name.span : NULL;
    }
    guint count = arguments_with(c, cause, parameter, &argument);
    if (count == 1) {
        const Node *bare = without_parentheses(argument);
        bool is_plain = bare->kind != N_CLOSURE && bare->kind != N_BLOCK && !argument->span.mark;
        return is_plain && !(failed->parent && has_parts(c->session, bare)) ? &argument->span
                                                                            : NULL;
    }
    if (is_method)
        return &node->name.span;
    return !count && cause->call ? &cause->call->span : count ? &node->span : NULL;
}

static const Type *root_of(const Obligation *obligation)
{
    while (obligation->parent)
        obligation = obligation->parent;
    return obligation->predicate;
}

/* What has an error is left out of all further errors. */
static void taint_results(Checker *c, const Obligation *failed)
{
    for (; failed; failed = failed->parent)
        if (failed->predicate->kind == TY_EQUALS)
            unify(c->in, type_arg(failed->predicate, 1), error_type(c));
}

static bool is_repeat(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    return cause && cause->reported &&
           (!cause->item || root_of(failed)->kind == TY_EQUALS ||
            is_same_type(c->in, cause->reported, failed->predicate));
}

/* NULL where sprig isn't sure of it. */
static const Span *blamed_span(Checker *c, const Obligation *failed)
{
    const Type *predicate = failed->predicate;
    const Cause *cause = failed->cause;
    /* A value that is not Sized draws further errors, and rustc merges those of one cause. */
    if (!cause || cause->reported || is_lang(predicate->def, "sized") ||
        subject_of(predicate)->kind == TY_CLOSURE || c->in->meets_own_opaque)
        return NULL;
    if (!cause->item)
        return &cause->span;
    return predicate->kind == TY_IMPLEMENTS ? span_in_use(c, failed) : NULL;
}

static void report_failure(Checker *c, const Obligation *failed)
{
    if (!is_repeat(c, failed)) {
        const Span *span = blamed_span(c, failed);
        const Type *root = root_of(failed);
        const Def *trait = root->def ? root->def : type_arg(root, 0)->def->parent;
        const char *message =
            vf_arena_printf(c->session->arena, "bound `%s` that doesn't hold", trait->name);
        if (!span || span->mark || span->lo == span->hi)
            abandon(c->in, message);
        failed->cause->reported = failed->predicate;
        report(c, *span, message);
    }
    taint_results(c, failed);
    forget_proofs(c->in, 0);
}

Outcome select_body_obligations(Checker *c)
{
    for (;;) {
        Outcome outcome = select_where_possible(c->in, 0);
        if (outcome != FAILS)
            return outcome;
        report_failure(c, c->in->failed);
    }
}

void require_sized_values(Checker *c)
{
    const Def *sized = library_lang_item(c->session, "sized");
    EACH (Node, node, c->checked) {
        bool is_value = node->kind == N_PAT_BINDING || node->kind == N_CALL ||
                        node->kind == N_METHOD_CALL || node->kind == N_STRUCT_LITERAL ||
                        node->kind == N_TUPLE;
        if (sized && is_value && !(find_typed(c->session, node)->mode & F_BY_REF) &&
            !may_implement(c, sized, find_typed(c->session, node)->type, NULL))
            abandon(c->in, "value of an unsized type");
    }
}

void give_up_on_variables(Checker *c)
{
    EACH (Type, variable, c->in->variables)
        if (shallow_resolve(variable)->kind == TY_VAR)
            unify(c->in, variable, error_type(c));
}
