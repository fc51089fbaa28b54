/* Reads the operands of a standard macro. */
#include "expand/call.h"

Node *call_node(const Call *call, NodeKind kind)
{
    return node_new(call->session, kind, call->span);
}

Node *standard_macro_node(const Call *call)
{
    Node *node = call_node(call, N_STD_MACRO);
    node->name = (Ident){.text = call->name, .span = call->span};
    return node;
}

Node *fail_call(Call *call, Span span, const char *message)
{
    session_error(call->session, span, message);
    call->rest.begin = call->rest.end;
    return error_output(call->session, SYNTAX_EXPR, call->span);
}

bool take_token(Call *call, const char *text)
{
    if (call_is_over(call) || !token_is(call->rest.begin, text))
        return false;

    call->rest.begin++;
    return true;
}

Node *take_fragment(Call *call, Fragment fragment, Syntax syntax)
{
    if (call_is_over(call))
        return NULL;

    TokenRange tokens = {.begin = call->rest.begin};
    tokens.end = fragment_end(call->session, fragment, tokens.begin);
    if (!tokens.end)
        return NULL;

    const char *problem;
    call->rest.begin = tokens.end;
    return parse(call->session, syntax, tokens, &problem);
}

Node *take_operand(Call *call)
{
    if (!call_is_over(call) && token_is(call->rest.begin, ",")) {
        call->unexpected = call->rest.begin;
        return NULL;
    }

    Node *operand = take_fragment(call, FRAGMENT_EXPR, SYNTAX_EXPR);
    bool has_comma = take_token(call, ",");
    if (has_comma || call_is_over(call))
        return operand;

    const Token *next = call->rest.begin;
    if (operand && (token_is_name(next) || token_is_literal(next)))
        call->unexpected = next;
    return NULL;
}

Node *take_expanded(Call *call)
{
    Node *operand = take_operand(call);
    if (!operand)
        return NULL;
    return call->x->expand_eagerly(call->x->resolver, operand);
}
