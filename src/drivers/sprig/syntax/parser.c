/* The parser's cursor, and the helpers that every rule uses. */
#include "syntax/parser.h"

const Token *peek(const Parser *p, int ahead)
{
    if (ahead == 0)
        return p->token;

    const Token *token = p->source;
    for (; ahead > 0 && token->kind != TOKEN_END; ahead--)
        token++;
    return token;
}

const Token *bump(Parser *p)
{
    const Token *taken = p->token;
    if (taken->kind == TOKEN_END)
        fail_expecting(p, "more");

    p->last = taken->span;
    p->source++;
    p->token = p->source;
    return taken;
}

void skip_tree(Parser *p)
{
    if (p->token->kind == TOKEN_OPEN) {
        p->source += p->token->length;
        p->token = p->source;
    }
    bump(p);
}

bool eat(Parser *p, const char *text)
{
    if (!at(p, text))
        return false;

    bump(p);
    return true;
}

void expect(Parser *p, const char *text)
{
    if (!eat(p, text))
        fail_expecting(p, vf_arena_printf(p->session->arena, "`%s`", text));
}

bool at_char(const Parser *p, char first)
{
    return p->token->kind == TOKEN_PUNCT && p->token->text[0] == first;
}

bool eat_char(Parser *p, char first)
{
    if (!at_char(p, first))
        return false;
    if (!p->token->text[1]) {
        bump(p);
        return true;
    }

    Token rest = *p->token;
    p->last = rest.span;
    p->last.hi = rest.span.lo + 1;

    rest.text = intern(p->session, rest.text + 1);
    rest.span.lo++;
    p->split = rest;
    p->token = &p->split;
    return true;
}

void expect_char(Parser *p, char first)
{
    if (!eat_char(p, first))
        fail_expecting(p, vf_arena_printf(p->session->arena, "`%c`", first));
}

Ident take_ident(Parser *p)
{
    const Token *token = bump(p);
    return (Ident){.text = token->text, .span = token->span};
}

Ident expect_name(Parser *p)
{
    if (p->token->kind != TOKEN_IDENT)
        fail_expecting(p, "a name");
    if (p->token->reserved)
        emit_expecting(p, "a name, not a keyword");
    return take_ident(p);
}

void descend(Parser *p)
{
    p->depth++;
    if (p->depth > MAX_NESTING)
        fail_unknown(p, "nesting limit");
}

void ascend(Parser *p)
{
    p->depth--;
}

Node *begin_at(Parser *p, NodeKind kind, Span start)
{
    return node_new(p->session, kind, start);
}

Node *begin(Parser *p, NodeKind kind)
{
    return begin_at(p, kind, p->token->span);
}

Node *begin_after(Parser *p, NodeKind kind)
{
    const Token *first = bump(p);
    return begin_at(p, kind, first->span);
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

bool comma_separated(Parser *p, Node *node, Rule *element)
{
    while (!at_end(p)) {
        add(p, node, parse_with_attributes(p, element));
        if (at_end(p))
            return false;
        if (!eat(p, ","))
            recover_missing_comma(p);
    }
    return true;
}

bool comma_list(Parser *p, Node *node, const char *open, Rule *element)
{
    expect(p, open);
    bool ends_with_comma = comma_separated(p, node, element);
    bump(p);
    return ends_with_comma;
}

Node *inside_fragment(Parser *p, Rule *rule)
{
    descend(p);
    bump(p);
    Node *node = rule(p);
    if (!at_end(p))
        fail_expecting(p, "a closing delimiter");

    bump(p);
    ascend(p);
    return node;
}
