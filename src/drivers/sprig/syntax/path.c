/* Paths and their generic arguments. */
#include "syntax/parser.h"

bool starts_segment(const Token *token)
{
    if (token->kind != TOKEN_IDENT)
        return false;
    return !token->reserved || vf_is_one_of(token->text, "self Self super crate");
}

static bool opens_angle(const Token *token)
{
    return token_is(token, "<") || token_is(token, "<<") || token_is(token, "<-");
}

bool starts_path(const Token *token)
{
    return starts_segment(token) || token_is(token, "::") || token_is(token, "<") ||
           token_is(token, "<<") || token_fragment(token) == FRAGMENT_PATH;
}

/* const-argument = block | -? literal | name */
Node *parse_const_argument(Parser *p)
{
    if (at(p, "-"))
        return parse_signed_literal(p);
    return parse_primary(p, IN_CONDITION);
}

static Node *type_or_const(Parser *p)
{
    if (starts_type(p->token))
        return parse_type(p);
    if (!at(p, "{") && !starts_literal(p->token) && !token_fragment(p->token))
        fail_expecting(p, "a generic argument");
    return parse_const_argument(p);
}

/* argument = lifetime | type | const-argument | segment = type | segment : bounds */
static Node *argument(Parser *p)
{
    if (at_lifetime(p) && !token_is(peek(p, 1), "+"))
        return parse_lifetime(p);

    Node *node = type_or_const(p);
    if (node->kind != N_TYPE_PATH)
        return node;

    if (eat(p, "="))
        node->type = type_or_const(p);
    else if (eat(p, ":"))
        parse_bounds(p, node, /*allow_plus=*/true);
    else
        return node;
    node->kind = N_CONSTRAINT;
    return finish(p, node);
}

/* The rest of an argument such as `1 + 2`. */
static Node *unbraced_const(Parser *p, Span start)
{
    while (at_any(p, "+ - * /")) {
        bump(p);
        parse_const_argument(p);
    }

    Node *node = finish(p, begin_at(p, N_TYPE_ERROR, start));
    emit_error(p, node->span, "a const argument with operators needs braces");
    p->session->lost_syntax = true;
    return node;
}

/* angle-arguments = < argument,* > */
static void angle_arguments(Parser *p, Node *node)
{
    expect_char(p, '<');
    while (!at_char(p, '>')) {
        Span start = p->token->span;
        Node *next = argument(p);
        if (next->kind == N_LITERAL && at_any(p, "+ - * /"))
            next = unbraced_const(p, start);
        add(p, node, next);
        if (!eat(p, ","))
            break;
    }

    /* rustc tries to read these as an expression that lacks its braces. */
    if (at_any(p, "+ - * / % & | ^ . == && ||"))
        fail_unknown(p, "operator in a generic argument");
    expect_char(p, '>');
}

/* An input of `Fn(A, B)`, or the `..` of `method(..)`. */
static Node *input_type(Parser *p)
{
    if (at(p, "..") || token_is(peek(p, 1), ":"))
        fail_unknown(p, "parenthesized arguments that are not types");
    return parse_type(p);
}

/* arguments = angle-arguments | ( type,* ) (-> type)? */
Node *parse_arguments(Parser *p)
{
    Node *node = begin(p, N_ARGUMENTS);
    descend(p);
    if (at(p, "(")) {
        node->flags = F_PARENTHESIZED;
        comma_list(p, node, "(", input_type);
        if (eat(p, "->"))
            node->type = parse_type_without_plus(p);
    } else {
        angle_arguments(p, node);
    }
    ascend(p);
    return finish(p, node);
}

static bool opens_arguments(const Token *token, PathStyle style)
{
    switch (style) {
    case PATH_EXPR:
    case PATH_PATTERN:
    case PATH_TYPE:
        return opens_angle(token) || token_is(token, "(");
    default:
        return false;
    }
}

/* segment = name (::? arguments)? */
Node *parse_segment(Parser *p, PathStyle style)
{
    Node *segment = begin(p, N_SEGMENT);
    if (starts_segment(p->token))
        segment->name = take_ident(p);
    else if (style == PATH_MODULE && opens_angle(p->token))
        fail_unknown(p, "arguments in a path that takes none");
    else
        segment->name = expect_name(p);

    if (at(p, "::") && opens_arguments(peek(p, 1), style)) {
        bump(p);
        segment->generics = parse_arguments(p);
    } else if (style == PATH_TYPE && opens_arguments(p->token, style)) {
        segment->generics = parse_arguments(p);
    }
    return finish(p, segment);
}

static Node *fragment_path(Parser *p)
{
    return parse_path(p, PATH_TYPE);
}

/* qualifier = < type (as path)? > :: */
static void qualifier(Parser *p, Node *path)
{
    expect_char(p, '<');
    path->type = parse_type(p);
    if (eat(p, "as"))
        path->path = parse_path(p, PATH_TYPE);
    expect_char(p, '>');

    if (at(p, ":") && token_is_name(peek(p, 1))) {
        emit_expecting(p, "`::`");
        bump(p);
    } else {
        expect(p, "::");
    }
}

/* Whether an expression goes on as `a:b`, with no space around the colon. */
static bool at_single_colon(const Parser *p, PathStyle style)
{
    if (style != PATH_EXPR || !p->recovers || !at(p, ":"))
        return false;

    const Token *next = peek(p, 1);
    return token_is_name(next) && p->last.hi == p->token->span.lo &&
           p->token->span.hi == next->span.lo;
}

/* path = (qualifier | ::)? segment (:: segment)* */
Node *parse_path(Parser *p, PathStyle style)
{
    if (at_fragment(p, FRAGMENT_PATH) || at_fragment(p, FRAGMENT_TYPE))
        return inside_fragment(p, fragment_path);

    Node *path = begin(p, N_PATH);
    descend(p);
    if (style != PATH_MODULE && at_char(p, '<'))
        qualifier(p, path);
    else
        eat_flag(p, path, "::", F_GLOBAL);

    add(p, path, parse_segment(p, style));
    while (at(p, "::") || at_single_colon(p, style)) {
        if (at(p, ":"))
            emit_expecting(p, "`::`");
        bump(p);
        add(p, path, parse_segment(p, style));
    }
    ascend(p);
    return finish(p, path);
}

Node *path_of_name(Parser *p, Ident name)
{
    Node *path = begin_at(p, N_PATH, name.span);
    Node *segment = begin_at(p, N_SEGMENT, name.span);
    segment->name = name;
    add(p, path, segment);
    return path;
}
