/* The parser's cursor, and the helpers that every rule uses. */
#include "syntax/parser.h"

static G_NORETURN void fail(Parser *p, const char *problem)
{
    p->problem = problem;
    longjmp(p->failure, 1);
}

void syntax_error(Parser *p, const char *expected)
{
    Position place = session_position(p->session, p->token->span.lo);
    fail(p, vf_arena_printf(p->session->arena, "syntax error at %d:%d, expected %s", place.line,
                            place.column, expected));
}

const Token *peek(const Parser *p, int ahead)
{
    if (!ahead)
        return p->token;
    const Token *token = p->source;
    for (; ahead && token->kind != TOKEN_END; ahead--)
        token++;
    return token;
}

const Token *bump(Parser *p)
{
    const Token *taken = p->token;
    if (taken->kind == TOKEN_END)
        syntax_error(p, "more");
    p->last = taken->span;
    p->token = ++p->source;
    return taken;
}

void skip_tree(Parser *p)
{
    if (p->token->kind == TOKEN_OPEN)
        p->token = p->source += p->token->length;
    bump(p);
}

bool eat(Parser *p, const char *text)
{
    return at(p, text) && bump(p);
}

void expect(Parser *p, const char *text)
{
    if (!eat(p, text))
        syntax_error(p, text);
}

bool at_char(const Parser *p, char first)
{
    return p->token->kind == TOKEN_PUNCT && p->token->text[0] == first;
}

bool eat_char(Parser *p, char first)
{
    if (!at_char(p, first))
        return false;
    if (!p->token->text[1])
        return bump(p);
    Token rest = *p->token;
    p->last = (Span){rest.span.lo, rest.span.lo + 1, rest.span.mark};
    rest.text = intern(p->session, rest.text + 1);
    rest.span.lo++;
    p->split = rest;
    p->token = &p->split;
    return true;
}

void expect_char(Parser *p, char first)
{
    if (!eat_char(p, first))
        syntax_error(p, (char[]){first, '\0'});
}

Ident take_ident(Parser *p)
{
    const Token *token = bump(p);
    return (Ident){token->text, token->span};
}

Ident expect_name(Parser *p)
{
    if (!token_is_name(p->token))
        syntax_error(p, "a name");
    return take_ident(p);
}

void descend(Parser *p)
{
    if (++p->depth > MAX_NESTING)
        fail(p, "nesting limit");
}

Node *ascend(Parser *p, Node *result)
{
    p->depth--;
    return result;
}

Node *begin_at(Parser *p, NodeKind kind, Span start)
{
    return node_new(p->session, kind, start);
}

Node *begin(Parser *p, NodeKind kind)
{
    return begin_at(p, kind, p->token->span);
}

Node *finish(Parser *p, Node *node)
{
    node->span = span_join(node->span, p->last);
    return node;
}

void add(Parser *p, Node *node, Node *element)
{
    vf_list_push(p->session->arena, &node->list, element);
}

bool comma_list(Parser *p, Node *node, const char *open, Rule *element)
{
    bool comma = true;
    expect(p, open);
    while (comma && !at_end(p)) {
        VfList attributes = parse_outer_attributes(p);
        add(p, node, with_attributes(p, attributes, element(p)));
        comma = eat(p, ",");
    }
    if (!at_end(p))
        syntax_error(p, ",");
    bump(p);
    return comma;
}

Node *inside_fragment(Parser *p, Rule *rule)
{
    descend(p);
    bump(p);
    Node *node = rule(p);
    if (!at_end(p))
        syntax_error(p, "the end of a macro fragment");
    bump(p);
    return ascend(p, node);
}
