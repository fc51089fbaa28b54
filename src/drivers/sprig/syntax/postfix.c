/* What may follow an operand: fields, calls, indexing and `?`. */
#include "syntax/parser.h"

Node *begin_around(Parser *p, NodeKind kind, Node *operand, Span start)
{
    Node *node = begin_at(p, kind, start);
    node->operand = operand;
    return node;
}

/* field-name = name | integer */
Ident parse_field_name(Parser *p)
{
    if (p->token->kind != TOKEN_INT)
        return expect_name(p);
    if (p->token->suffix)
        emit_error(p, p->token->span, "a tuple index can't have a suffix");

    Ident index = take_ident(p);
    index.text = intern(p->session, index.text);
    return index;
}

static Node *member(Parser *p, Node *base, Span start);

/* The lexer takes the `0.1` of `pair.0.1` for a float, and so the `0.` of `pair.0. 1`. */
static Node *float_fields(Parser *p, Node *base, Span start)
{
    const char *text = p->token->text;
    const char *dot = strchr(text, '.');
    if (!dot || p->token->suffix)
        fail_unknown(p, "float in place of a field");
    Span span = bump(p)->span;

    Node *first = begin_around(p, N_FIELD_ACCESS, base, start);
    first->name = (Ident){.text = intern_bytes(p->session, text, dot - text), .span = span};
    first->name.span.hi = span.lo + (dot - text);
    first->span = span_join(start, first->name.span);
    if (!dot[1])
        return member(p, first, start);

    Node *second = begin_around(p, N_FIELD_ACCESS, first, start);
    second->name = (Ident){.text = intern(p->session, dot + 1), .span = span};
    second->name.span.lo = first->name.span.hi + 1;
    return second;
}

/* member = await | match arms | field-name | name (:: arguments)? ( expr,* ) */
static Node *member(Parser *p, Node *base, Span start)
{
    if (p->token->kind == TOKEN_FLOAT) {
        descend(p);
        Node *fields = float_fields(p, base, start);
        ascend(p);
        return fields;
    }
    if (p->token->reserved && eat(p, "await"))
        return begin_around(p, N_AWAIT, base, start);
    if (eat(p, "match")) {
        gate_syntax(p, p->last, "postfix `match` is unstable");
        Node *match = begin_around(p, N_MATCH, base, start);
        parse_arms(p, match);
        return match;
    }
    if (at_any(p, "use yield") || token_fragment(p->token))
        fail_unknown(p, "`.` before a keyword or a fragment");
    if (p->token->kind != TOKEN_IDENT && p->token->kind != TOKEN_INT) {
        emit_expecting(p, "a field or method");
        return base;
    }

    Node *node = begin_around(p, N_FIELD_ACCESS, base, start);
    bool is_index = p->token->kind == TOKEN_INT;
    node->name = starts_segment(p->token) ? take_ident(p) : parse_field_name(p);
    if (is_index)
        return node;

    if (eat(p, "::"))
        node->generics = parse_arguments(p);
    if (at(p, "(")) {
        node->kind = N_METHOD_CALL;
        comma_list(p, node, "(", parse_expr);
    } else if (node->generics) {
        emit_error(p, node->generics->span, "a field can't have generic arguments");
        node->generics = NULL;
    }
    return node;
}

static void call_arguments(Parser *p, Node *call)
{
    comma_separated(p, call, parse_expr);
}

/* Whether an arrow is written as in C, without spaces, and so is no slip for `=>`. */
static bool is_member_access(const Parser *p)
{
    return p->last.hi == p->token->span.lo && p->token->span.hi == peek(p, 1)->span.lo;
}

/* postfix = primary (? | . member | ( expr,* ) | [ expr ])* */
Node *parse_postfix(Parser *p, Node *node, Span start)
{
    for (;;) {
        if (eat(p, "?")) {
            node = begin_around(p, N_TRY, node, start);
        } else if (eat(p, ".")) {
            Node *base = node;
            node = member(p, base, start);
            if (node == base)
                continue;
        } else if (at(p, "(")) {
            node = begin_around(p, N_CALL, node, start);
            if (!recovering_group(p, node, "(", call_arguments))
                node_reset(node, N_ERROR);
        } else if (at(p, "->") && p->recovers && is_member_access(p)) {
            emit_error(p, bump(p)->span, "a field or method is reached by `.`, not `->`");
            node = member(p, node, start);
        } else if (eat(p, "[")) {
            node = begin_around(p, N_INDEX, node, start);
            node->rhs = parse_expr(p);
            expect(p, "]");
        } else {
            return node;
        }
        finish(p, node);
    }
}
