/* `if`, `match`, loops and jumps. */
#include "syntax/parser.h"

/* if = if condition block (else (if | block))? */
Node *parse_if(Parser *p, ExprPlace place)
{
    Node *node = begin_after(p, N_IF);
    descend(p);
    node->condition = parse_expr_in(p, IN_CONDITION);
    if (!at(p, "{") && !token_fragment(p->token) && node->condition->kind == N_BLOCK) {
        emit_error(p, span_end(node->span), "`if` without a condition");
        node->body = node->condition;
        node->condition = begin_at(p, N_ERROR, node->span);
    } else if (at(p, "else")) {
        fail_unknown(p, "`if` without a block");
    } else {
        node->body = parse_block(p);
    }

    if (eat(p, "else")) {
        if (at(p, "if"))
            node->else_branch = parse_if(p, place);
        else
            node->else_branch = parse_block(p);
    }
    ascend(p);
    return finish(p, node);
}

/* let-condition = let pattern = scrutinee */
Node *parse_let_condition(Parser *p, ExprPlace place)
{
    Node *node = begin_after(p, N_LET_CONDITION);
    node->pat = parse_pattern(p);
    if (at(p, "=="))
        emit_error(p, bump(p)->span, "expected `=`, not `==`");
    else
        expect(p, "=");

    node->init = parse_scrutinee(p, place);
    return finish(p, node);
}

/* Whether a pattern and `=>` seem to come next. */
static bool at_arm(const Parser *p)
{
    const Token *token = p->source;
    while (token->kind != TOKEN_CLOSE && token->kind != TOKEN_END && !token_is_any(token, "=> , ;"))
        token = token_skip(token);
    return starts_pattern(p->token) && token_is(token, "=>");
}

/* arm = pattern (if expr)? => expr ,? */
static Node *arm(Parser *p)
{
    Node *node = begin(p, N_ARM);
    node->attributes = parse_outer_attributes(p);
    node->pat = parse_pattern(p);
    if (eat(p, "if"))
        node->guard = parse_expr(p);

    if (at_end(p) || at(p, ","))
        fail_unknown(p, "match arm without a body");
    if (at_any(p, "= -> >="))
        emit_error(p, bump(p)->span, "expected `=>`");
    else
        expect(p, "=>");

    node->body = parse_statement_expr(p, NULL);
    finish(p, node);

    if (eat(p, ",") || at_end(p) || is_block_like(node->body))
        return node;
    if (at(p, ";"))
        fail_unknown(p, "`;` after a match arm");
    if (at_arm(p)) {
        emit_error(p, span_end(p->last), "expected `,` after this arm");
        return node;
    }
    fail_expecting(p, "`,`");
}

static void arm_list(Parser *p, Node *match)
{
    parse_inner_attributes(p, match);
    while (!at_end(p))
        add(p, match, arm(p));
}

/* arms = { inner-attribute* arm* } */
void parse_arms(Parser *p, Node *match)
{
    if (recovering_group(p, match, "{", arm_list))
        return;

    Node *rest = begin_at(p, N_ARM, p->last);
    rest->pat = begin_at(p, N_PAT_WILD, p->last);
    rest->body = begin_at(p, N_ERROR, p->last);
    add(p, match, rest);
}

/* match = match condition arms */
Node *parse_match(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin_after(p, N_MATCH);
    node->scrutinee = parse_expr_in(p, IN_CONDITION);
    parse_arms(p, node);
    return finish(p, node);
}

static bool at_parenthesized_head(const Parser *p)
{
    if (!at(p, "("))
        return false;

    for (const Token *token = p->token + 1; token->kind != TOKEN_CLOSE; token = token_skip(token))
        if (token_is(token, "in"))
            return true;
    return false;
}

/* for-head = pattern in condition */
static void for_head(Parser *p, Node *node)
{
    if (at(p, "await"))
        fail_unknown(p, "`for await`");
    if (at_parenthesized_head(p)) {
        emit_error(p, bump(p)->span, "the head of a `for` needs no parentheses");
        descend(p);
        for_head(p, node);
        ascend(p);
        emit_error(p, p->token->span, "the head of a `for` needs no parentheses");
        expect(p, ")");
        return;
    }
    node->pat = parse_pattern(p);

    if (at_any(p, "of ="))
        emit_error(p, bump(p)->span, "expected `in`");
    else if (!eat(p, "in"))
        emit_error(p, span_between(p->last, p->token->span), "expected `in`");
    node->operand = parse_expr_in(p, IN_CONDITION);
}

/* loop = (loop | while condition | for for-head) block */
Node *parse_loop(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin(p, N_LOOP);
    if (eat(p, "for")) {
        node->kind = N_FOR;
        for_head(p, node);
    } else if (eat(p, "while")) {
        node->kind = N_WHILE;
        node->condition = parse_expr_in(p, IN_CONDITION);
    } else {
        expect(p, "loop");
    }

    node->body = parse_block(p);
    return finish(p, node);
}

static Ident label(Parser *p)
{
    if (p->token->reserved)
        emit_error(p, p->token->span, "a label can't be named by a keyword");
    return take_ident(p);
}

/* labelled = label : (loop | block) */
Node *parse_labelled(Parser *p, ExprPlace place)
{
    Ident name = label(p);
    if (!eat(p, ":"))
        fail_unknown(p, "label without a colon");

    Node *node;
    if (at_any(p, "loop while for"))
        node = parse_loop(p, place);
    else
        node = parse_block(p);

    node->name = name;
    node->span = span_join(name.span, p->last);
    return node;
}

static bool at_jump_label(const Parser *p)
{
    return at_lifetime(p) && !token_is(peek(p, 1), ":");
}

/* jump = return expr? | break label? expr? | continue label? */
Node *parse_jump(Parser *p, ExprPlace place)
{
    if (at(p, "return")) {
        Node *node = begin_after(p, N_RETURN);
        if (starts_expr(p->token))
            node->operand = parse_expr(p);
        return finish(p, node);
    }

    Node *node = begin_after(p, at(p, "break") ? N_BREAK : N_CONTINUE);
    if (at_jump_label(p))
        node->name = label(p);

    bool block_follows = place == IN_CONDITION && at(p, "{");
    if (node->kind == N_BREAK && starts_expr(p->token) && !block_follows)
        node->operand = parse_expr_in(p, place);
    return finish(p, node);
}
