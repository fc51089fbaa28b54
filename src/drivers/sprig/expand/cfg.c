/* Conditional compilation: `cfg` and `cfg_attr`. */
#include "expand/attributes.h"
#include "syntax/parse.h"

static bool holds(Session *session, TokenRange predicate, int depth);

static bool malformed(Session *session)
{
    session_give_up(session, "malformed cfg");
    return false;
}

static bool combination_holds(Session *session, const Token *name, TokenRange operands, int depth)
{
    int count = 0;
    int held = 0;
    while (operands.begin < operands.end) {
        TokenRange operand = take_argument(&operands);
        count++;
        if (holds(session, operand, depth + 1))
            held++;
    }

    if (token_is(name, "all"))
        return held == count;
    if (token_is(name, "any"))
        return held > 0;
    if (token_is(name, "not") && count == 1)
        return held == 0;
    return malformed(session);
}

/* predicate = name | name = string | (all | any | not) ( predicate,* ) */
static bool holds(Session *session, TokenRange predicate, int depth)
{
    predicate = without_fragments(predicate);
    const Token *name = predicate.begin;
    if (name == predicate.end || depth > MAX_NESTING)
        return malformed(session);
    if (!token_is_name(name) && !token_is_any(name, "true false"))
        return malformed(session);

    TokenRange rest = {.begin = name + 1, .end = predicate.end};
    if (rest.begin == rest.end)
        return token_is(name, "true") || has_given_cfg(session, name->text, NULL);

    const char *value = assigned_text(session, rest);
    if (value)
        return has_given_cfg(session, name->text, value);

    if (!token_is(rest.begin, "(") || token_skip(rest.begin) != rest.end)
        return malformed(session);
    return combination_holds(session, name, token_inside(rest.begin), depth);
}

bool cfg_holds(Session *session, TokenRange operand)
{
    TokenRange predicate = take_argument(&operand);
    if (operand.begin != operand.end)
        return malformed(session);
    return holds(session, predicate, 0);
}

/* Adds what the attribute stands for to `kept`. False if it removes its node. */
static bool apply(Session *session, Node *attribute, VfList *kept, int depth)
{
    TokenRange rest = attribute_arguments(attribute);
    if (attribute_is(attribute, "test"))
        return false;
    if (attribute_is(attribute, "cfg")) {
        bool is_valid = check_cfg(session, attribute->span, rest, /*allows_more=*/false);
        return !is_valid || cfg_holds(session, rest);
    }
    if (!attribute_is(attribute, "cfg_attr")) {
        vf_list_push(session->arena, kept, attribute);
        return true;
    }

    bool is_valid = check_cfg(session, attribute->span, rest, /*allows_more=*/true);
    TokenRange predicate = take_argument(&rest);
    if (!is_valid || !holds(session, predicate, depth))
        return true;

    while (rest.begin < rest.end) {
        const char *problem;
        Node *inner = parse(session, SYNTAX_ATTRIBUTE, take_argument(&rest), &problem);
        if (!inner)
            return malformed(session);

        bool keeps_node = apply(session, inner, kept, depth + 1);
        if (!keeps_node)
            return false;
    }
    return true;
}

bool configure(Session *session, Node *node)
{
    VfList kept = {0};
    EACH (Node, attribute, node->attributes) {
        bool keeps_node = apply(session, attribute, &kept, 0);
        if (!keeps_node)
            return false;
    }

    EACH (Node, attribute, kept)
        check_attribute(session, attribute, node);
    node->attributes = kept;
    return true;
}
