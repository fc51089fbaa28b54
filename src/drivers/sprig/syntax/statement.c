/* Blocks and statements. */
#include "syntax/parser.h"

/* let = let pattern (: type)? (= expr (else block)?)? */
static Node *let_statement(Parser *p)
{
    Node *node = begin(p, N_LET);
    bump(p);
    node->pat = parse_single_pattern(p);
    node->type = eat(p, ":") ? parse_type(p) : NULL;
    node->rhs = eat(p, "=") ? parse_expr(p) : NULL;
    node->body = node->rhs && eat(p, "else") ? parse_block(p) : NULL;
    return finish(p, node);
}

static bool at_macro_call(const Parser *p)
{
    const Token *token = p->token + at(p, "::");
    if (p->token != p->source)
        return false;
    while (starts_segment(token) && token_is(token + 1, "::"))
        token += 2;
    return starts_segment(token) && token_is(token + 1, "!") && token[2].kind == TOKEN_OPEN;
}

/* A macro call is a statement of its own, and may expand to several, unless it is an operand. */
static Node *expression_statement(Parser *p)
{
    Node *call = at_macro_call(p) ? parse_macro_call(p, parse_path(p, PATH_MODULE)) : NULL;
    if (call && (at(p, ";") || p->token->kind == TOKEN_END ||
                 (call->flags & F_BRACED && !at(p, ".") && !at(p, "?"))))
        return call;
    Node *node = begin_at(p, N_STATEMENT, call ? call->span : p->token->span);
    node->lhs = parse_statement_expr(p, call);
    return finish(p, node);
}

static Node *any_statement(Parser *p)
{
    if (at_fragment(p, FRAGMENT_STMT)) {
        Node *node = inside_fragment(p, parse_bare_statement);
        node->flags |= F_PARENTHESIZED;
        return node;
    }
    if (eat(p, ";"))
        return begin_at(p, N_STATEMENT, p->last);
    if (at(p, "let"))
        return let_statement(p);
    return at_item(p) ? parse_item(p) : expression_statement(p);
}

/* A statement without the `;` after it, as a `stmt` fragment is. */
Node *parse_bare_statement(Parser *p)
{
    VfList attributes = parse_outer_attributes(p);
    return with_attributes(p, attributes, any_statement(p));
}

static bool needs_semicolon(const Parser *p, const Node *node)
{
    if (node->flags & F_PARENTHESIZED)
        return false;
    if (node->kind == N_LET)
        return true;
    return node->kind == N_STATEMENT && !at_end(p) && !is_block_like(node->lhs);
}

void parse_statements(Parser *p, Node *block)
{
    while (!at_end(p)) {
        Node *node = parse_bare_statement(p);
        bool complete = node_is_item(node) || (node->kind == N_STATEMENT && !node->lhs);
        if (!complete && eat(p, ";")) {
            node->flags |= F_SEMICOLON;
            if (node->kind != N_MACRO_CALL)
                finish(p, node);
        } else if (!complete && needs_semicolon(p, node))
            syntax_error(p, ";");
        add(p, block, node);
    }
}

/* block = { inner-attribute* statement* } */
Node *parse_block(Parser *p)
{
    if (at_fragment(p, FRAGMENT_BLOCK))
        return inside_fragment(p, parse_block);
    Node *block = begin(p, N_BLOCK);
    expect(p, "{");
    parse_inner_attributes(p, block);
    parse_statements(p, block);
    expect(p, "}");
    return finish(p, block);
}
