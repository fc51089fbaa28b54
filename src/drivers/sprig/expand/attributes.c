/* Reads the tokens of an attribute. */
#include "expand/attributes.h"

TokenRange take_argument(TokenRange *rest)
{
    const Token *end = rest->begin;
    while (end < rest->end && !token_is(end, ","))
        end = token_skip(end);

    TokenRange argument = {.begin = rest->begin, .end = end};
    rest->begin = end;
    if (rest->begin < rest->end)
        rest->begin++;
    return argument;
}

TokenRange without_fragments(TokenRange tokens)
{
    while (tokens.begin < tokens.end && token_fragment(tokens.begin) &&
           token_skip(tokens.begin) == tokens.end)
        tokens = token_inside(tokens.begin);
    return tokens;
}

const char *assigned_text(Session *session, TokenRange tokens)
{
    if (tokens.begin == tokens.end || !token_is(tokens.begin, "="))
        return NULL;

    tokens.begin++;
    tokens = without_fragments(tokens);
    const Token *value = tokens.begin;
    if (value + 1 != tokens.end || value->kind != TOKEN_STR || value->suffix)
        return NULL;

    size_t length;
    return literal_text(session->arena, value, &length);
}

const char *attribute_value(Session *session, const Node *node, const char *name)
{
    const Node *attribute = node_attribute(node, name);
    if (!attribute)
        return NULL;
    return assigned_text(session, attribute->tokens);
}

TokenRange attribute_arguments(const Node *attribute)
{
    const Token *open = attribute->tokens.begin;
    if (open < attribute->tokens.end && token_is(open, "("))
        return token_inside(open);
    return (TokenRange){.begin = open, .end = open};
}
