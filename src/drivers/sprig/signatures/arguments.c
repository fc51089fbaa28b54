/* The generic arguments of a path, and what can be wrong with them. */
#include "signatures/signature.h"

#define PARENTHESIZED_TYPE "parenthesized arguments on a type"

Type *wrong_type(Program *p, Span span, const char *message)
{
    /* The library's syntax has no spans. */
    if (span.lo == span.hi)
        return unknown_type(p, message);
    session_error(p->session, span, message);
    return type_named(p->session, TY_ERROR, NULL);
}

const Node *first_constraint(const Node *segment)
{
    VfList arguments = segment->generics ? segment->generics->list : (VfList){0};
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
    return g_str_has_prefix(why, "wrong number") ? wrong_type(p, segment->name.span, why)
                                                 : unknown_type(p, why);
}

static guint count_lifetimes(const Node *owner)
{
    guint count = 0;
    for (guint i = 0; owner && i < owner->list.len; i++) {
        const Node *node = owner->list.at[i];
        count += node->kind == N_LIFETIME || node->kind == N_LIFETIME_PARAM;
    }
    return count;
}

guint explicit_generics(const Def *item)
{
    guint count = item->generics.len;
    while (count && is_impl_parameter(item->generics.at[count - 1]))
        count--;
    return count;
}

const char *lower_args(Program *p, const Node *arguments, const Def *item, VfList *args)
{
    if (!arguments)
        return NULL;
    if (arguments->flags & F_PARENTHESIZED) {
        if (!def_is(item, N_TRAIT))
            return PARENTHESIZED_TYPE;
        if (!node_attribute(item->node, "rustc_paren_sugar"))
            return "parenthesized arguments";
        vf_list_push(p->session->arena, args, lower_list(p, TY_TUPLE, arguments));
        return NULL;
    }
    guint lifetimes = count_lifetimes(arguments);
    if (lifetimes && lifetimes != count_lifetimes(item->node->generics))
        return "wrong number of lifetime arguments";
    EACH (Node, argument, arguments->list) {
        if (argument->kind == N_LIFETIME ||
            (argument->kind == N_CONSTRAINT && def_is(item, N_TRAIT)))
            continue;
        if (argument->kind == N_CONSTRAINT)
            return MISPLACED_CONSTRAINT;
        if (args->len >= explicit_generics(item))
            return WRONG_ARGUMENT_COUNT;
        const Def *parameter = item->generics.at[args->len];
        bool is_const = parameter->node->kind == N_CONST_PARAM;
        vf_list_push(p->session->arena, args,
                     is_const ? lower_const(p, argument, lower_type(p, parameter->node->type))
                              : lower_type(p, argument));
    }
    return NULL;
}
