/* Blocks and statements. */
#include "syntax/parser.h"

/* let-else = else block
 * It must not be mistaken for the `else` of what comes before it. */
static void let_else(Parser *p, Node *node)
{
    bool follows_brace = token_is(p->source - 1, "}");
    Span brace = p->last;
    bump(p);
    if (at(p, "if"))
        fail_with(p, p->token->span, "`let` can't have `else if`");
    node->body = parse_block(p);

    /* A macro may hide the operator. */
    if (p->recovers && node->init->kind == N_LOGICAL)
        emit_error(p, node->init->span, "`&&` and `||` need parentheses before `else`");
    if (follows_brace)
        emit_error(p, brace, "a `}` can't come right before the `else` of a `let`");
}

/* let = let pattern (: type)? (= expr let-else?)? */
static Node *let_statement(Parser *p)
{
    Node *node = begin_after(p, N_LET);
    if (at(p, "const") && peek(p, 1)->kind == TOKEN_IDENT)
        emit_error(p, span_join(node->span, bump(p)->span), "`let` and `const` exclude each other");
    node->pat = parse_pattern_without_bar(p);
    if (eat(p, ":"))
        node->type = parse_type(p);

    if (at_any(p, "+= -= *= /= %= ^= &= |= <<= >>="))
        emit_error(p, p->token->span, "a `let` can't have a compound assignment");
    else if (!at(p, "="))
        return finish(p, node);

    bump(p);
    node->init = parse_expr(p);
    if (at(p, "else"))
        let_else(p, node);
    return finish(p, node);
}

static bool at_macro_call(const Parser *p)
{
    if (p->token != p->source)
        return false;

    const Token *token = p->token;
    if (at(p, "::"))
        token++;
    while (starts_segment(token) && token_is(token + 1, "::"))
        token += 2;
    return starts_segment(token) && token_is(token + 1, "!") && token[2].kind == TOKEN_OPEN;
}

/* A macro call is a statement of its own, and may expand to several, unless it is an operand. */
static bool ends_macro_statement(const Parser *p, const Node *call)
{
    if (at(p, ";") || p->token->kind == TOKEN_END)
        return true;
    return call->flags & F_BRACED && !at(p, ".") && !at(p, "?");
}

static Node *expression_statement(Parser *p)
{
    Span start = p->token->span;
    Node *call = NULL;
    if (at_macro_call(p)) {
        call = parse_macro_call(p, parse_path(p, PATH_MODULE));
        if (ends_macro_statement(p, call))
            return call;
        start = call->span;
    }

    Node *node = begin_at(p, N_STATEMENT, start);
    node->operand = parse_statement_expr(p, call);

    /* So is one that came as an `expr` fragment. */
    if (node->operand->kind == N_MACRO_CALL && at(p, ";"))
        return node->operand;
    return finish(p, node);
}

/* Whether a variable is declared as `mut x`, `var x` or `auto x`. */
static bool at_misspelled_let(const Parser *p)
{
    return p->recovers && at_any(p, "mut var auto") && token_is_name(peek(p, 1));
}

/* statement = ; | let | item | macro-call | expr */
static Node *any_statement(Parser *p)
{
    if (at_fragment(p, FRAGMENT_STMT)) {
        Node *node = inside_fragment(p, parse_bare_statement);
        node->flags |= F_PARENTHESIZED;
        return node;
    }
    if (at(p, ";"))
        return begin_after(p, N_STATEMENT);

    if (at(p, "mut") && token_is(peek(p, 1), "let")) {
        Span start = bump(p)->span;
        emit_error(p, span_join(start, p->token->span), "`mut` must follow `let`");
    }
    if (at_misspelled_let(p)) {
        emit_expecting(p, "`let`");
        Node *node = let_statement(p);
        node->pat->flags |= F_MUTABLE;
        return node;
    }

    if (at(p, "let"))
        return let_statement(p);
    if (at_item(p))
        return parse_item(p);
    return expression_statement(p);
}

/* A statement without the `;` after it, as a `stmt` fragment is. */
Node *parse_bare_statement(Parser *p)
{
    return parse_with_attributes(p, any_statement);
}

static bool needs_semicolon(const Parser *p, const Node *node)
{
    if (node->flags & F_PARENTHESIZED)
        return false;
    if (node->kind == N_LET)
        return true;
    return node->kind == N_STATEMENT && !at_end(p) && !is_block_like(node->operand);
}

static void end_statement(Parser *p, Node *node)
{
    bool is_empty = node->kind == N_STATEMENT && !node->operand;
    if (node_is_item(node) || is_empty)
        return;
    if (!at(p, ";") && !needs_semicolon(p, node))
        return;

    bool has_semicolon = expect_semicolon(p);
    if (!has_semicolon && node->kind == N_STATEMENT)
        node_reset(node->operand, N_ERROR);

    node->flags |= F_SEMICOLON;
    if (node->kind != N_MACRO_CALL)
        finish(p, node);
}

/* statements = (statement ;?)* */
void parse_statements(Parser *p, Node *block)
{
    while (!at_end(p)) {
        Node *node = parse_bare_statement(p);
        end_statement(p, node);
        add(p, block, node);
    }
}

static void block_contents(Parser *p, Node *block)
{
    parse_inner_attributes(p, block);
    parse_statements(p, block);
}

/* block = { inner-attribute* statements } */
Node *parse_block(Parser *p)
{
    if (at_fragment(p, FRAGMENT_BLOCK))
        return inside_fragment(p, parse_block);

    Node *block = begin(p, N_BLOCK);
    if (!recovering_group(p, block, "{", block_contents)) {
        Node *tail = begin_at(p, N_STATEMENT, p->last);
        tail->operand = begin_at(p, N_ERROR, p->last);
        add(p, block, tail);
    }
    return finish(p, block);
}
