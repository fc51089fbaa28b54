/* The generic arguments of a path, and what can be wrong with them. */
#include "signatures/signature.h"

#define PARENTHESIZED_TYPE "parenthesized arguments on a type"

Type *wrong_type(Program *p, Span span, const char *message)
{
    /* The library's syntax has no spans. */
    if (span.lo == span.hi)
        return unknown_type(p, message);

    session_error(p->session, span, message);
    return type_error(p->session);
}

const Node *first_constraint(const Node *segment)
{
    VfList arguments = list_of(segment->generics);
    EACH (Node, argument, arguments)
        if (argument->kind == N_CONSTRAINT)
            return argument;
    return NULL;
}

Type *wrong_arguments(Program *p, const Node *segment, const char *why)
{
    if (same_text(why, MISPLACED_CONSTRAINT))
        return wrong_type(p, first_constraint(segment)->span, why);
    if (same_text(why, PARENTHESIZED_TYPE))
        return wrong_type(p, span_join(segment->name.span, segment->generics->span), why);
    if (same_text(why, WRONG_ARGUMENT_COUNT) || same_text(why, WRONG_LIFETIME_COUNT))
        return wrong_type(p, segment->name.span, why);
    return unknown_type(p, why);
}

Type *prohibit_generics(Program *p, const Node *segment)
{
    const char *message = "arguments on a name that takes none";
    if (segment->generics->flags & F_PARENTHESIZED)
        return wrong_arguments(p, segment, PARENTHESIZED_TYPE);
    if (first_constraint(segment))
        return wrong_arguments(p, segment, MISPLACED_CONSTRAINT);

    Type *result = NULL;
    EACH (Node, argument, segment->generics->list)
        result = wrong_type(p, argument->span, message);
    return result;
}

bool has_parameters(const Node *item)
{
    VfList clauses = list_of(item->generics);
    if (!clauses.len)
        return false;

    const Node *first = clauses.at[0];
    return first->kind != N_PREDICATE;
}

guint explicit_generics(const Def *item)
{
    guint count = item->generics.len;
    while (count && is_impl_parameter(item->generics.at[count - 1]))
        count--;
    return count;
}

bool lacks_arguments(Program *p, const Def *item, guint count)
{
    return count < item->generics.len && !lower_default(p, item->generics.at[count]);
}

static guint count_of_kind(VfList nodes, NodeKind kind)
{
    guint count = 0;
    EACH (Node, node, nodes)
        if (node->kind == kind)
            count++;
    return count;
}

/* The `(A, B)` of `Fn(A, B)` is one argument, a tuple. */
static const char *lower_parenthesized(Program *p, const Node *arguments, const Def *item,
                                       VfList *args)
{
    if (!def_is(item, N_TRAIT))
        return PARENTHESIZED_TYPE;
    if (!node_attribute(item->node, "rustc_paren_sugar"))
        return "parenthesized arguments";

    vf_list_push(p->session->arena, args, lower_tuple(p, arguments));
    return NULL;
}

static bool is_const_for_type(const Node *argument, const Def *parameter)
{
    return parameter->node->kind == N_TYPE_PARAM && is_body_syntax(argument) &&
           argument->kind != N_UNDERSCORE && argument->kind != N_UNSUPPORTED;
}

static Type *lower_argument(Program *p, Node *argument, const Def *parameter)
{
    if (parameter->node->kind == N_CONST_PARAM)
        return lower_const(p, argument, lower_type(p, parameter->node->type));
    return lower_type(p, argument);
}

const char *lower_args(Program *p, const Node *arguments, const Def *item, VfList *args)
{
    if (!arguments)
        return NULL;
    if (arguments->flags & F_PARENTHESIZED)
        return lower_parenthesized(p, arguments, item, args);

    guint lifetimes = count_of_kind(arguments->list, N_LIFETIME);
    if (lifetimes && lifetimes != count_of_kind(list_of(item->node->generics), N_LIFETIME_PARAM))
        return WRONG_LIFETIME_COUNT;

    guint given = arguments->list.len - lifetimes - count_of_kind(arguments->list, N_CONSTRAINT);
    bool has_right_count = args->len + given == explicit_generics(item);
    EACH (Node, argument, arguments->list) {
        if (argument->kind == N_CONSTRAINT && !def_is(item, N_TRAIT))
            return MISPLACED_CONSTRAINT;
        if (argument->kind == N_CONSTRAINT || argument->kind == N_LIFETIME)
            continue;
        if (args->len >= explicit_generics(item))
            return WRONG_ARGUMENT_COUNT;

        const Def *parameter = item->generics.at[args->len];
        Type *lowered;
        if (has_right_count && is_const_for_type(argument, parameter))
            lowered = wrong_type(p, argument->span, "const in place of a type");
        else
            lowered = lower_argument(p, argument, parameter);
        vf_list_push(p->session->arena, args, lowered);
    }
    return NULL;
}
