/* Expressions that start with their own token: literals, paths, brackets and control flow. */
#include "syntax/parser.h"

static bool is_plain_literal(const Token *token)
{
    return token_is_literal(token) || token_is(token, "true") || token_is(token, "false");
}

/* An `expr` fragment that holds only a literal is one too. */
bool starts_literal(const Token *token)
{
    if (token_fragment(token) != FRAGMENT_EXPR)
        return is_plain_literal(token) || token_is(token, "-") ||
               token_fragment(token) == FRAGMENT_LITERAL;
    const Token *inner = token, *end = token_skip(token);
    while (token_fragment(inner) == FRAGMENT_EXPR || token_fragment(inner) == FRAGMENT_LITERAL ||
           token_is(inner, "-"))
        inner++;
    if (!is_plain_literal(inner++))
        return false;
    while (inner < end && inner->kind == TOKEN_CLOSE)
        inner++;
    return inner == end;
}

static Node *literal(Parser *p)
{
    if (at_fragment(p, FRAGMENT_LITERAL) || at_fragment(p, FRAGMENT_EXPR))
        return inside_fragment(p, parse_expr);
    if (!is_plain_literal(p->token))
        syntax_error(p, "a literal");
    Node *node = begin(p, N_LITERAL);
    node->token = bump(p);
    return node;
}

Node *parse_signed_literal(Parser *p)
{
    if (!at(p, "-"))
        return literal(p);
    Node *node = begin(p, N_UNARY);
    node->name = take_ident(p);
    node->lhs = literal(p);
    return finish(p, node);
}

/* field-value = field-name : expr | name */
static Node *field_value(Parser *p)
{
    Node *node = begin(p, N_FIELD_VALUE);
    bool shorthand = !token_is(peek(p, 1), ":");
    node->name = shorthand ? expect_name(p) : parse_field_name(p);
    if (shorthand) {
        node->lhs = begin_at(p, N_NAME, node->name.span);
        node->lhs->path = path_of_name(p, node->name);
    } else {
        bump(p);
        node->lhs = parse_expr(p);
    }
    return finish(p, node);
}

/* struct-literal = path { field-value,* (.. expr?)? } */
static void struct_fields(Parser *p, Node *node)
{
    node->kind = N_STRUCT_LITERAL;
    expect(p, "{");
    for (bool more = true; more && !at_end(p) && !at(p, ".."); more = eat(p, ",")) {
        VfList attributes = parse_outer_attributes(p);
        add(p, node, with_attributes(p, attributes, field_value(p)));
    }
    if (eat(p, ".."))
        node->rhs = at_end(p) ? begin_at(p, N_UNDERSCORE, p->last) : parse_expr(p);
    expect(p, "}");
}

static Node *path_expr(Parser *p, ExprPlace place)
{
    Node *node = begin(p, N_NAME);
    node->path = parse_path(p, PATH_EXPR);
    if (at_macro_arguments(p))
        return parse_macro_call(p, node->path);
    if (place != IN_CONDITION && at(p, "{"))
        struct_fields(p, node);
    return finish(p, node);
}

static Node *parenthesized(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin(p, N_TUPLE);
    if (!comma_list(p, node, "(", parse_expr) && node->list.len == 1) {
        node->kind = N_PAREN;
        node->lhs = node->list.at[--node->list.len];
        /* An error in the expression is blamed with its parentheses. */
        Span whole = span_join(node->span, p->last);
        for (Node *inner = node->lhs; inner && inner->span.mark == whole.mark; inner = inner->lhs) {
            inner->span = whole;
            if (inner->kind != N_PAREN)
                break;
        }
    }
    return finish(p, node);
}

/* array = [ expr,* ] | [ expr ; expr ] */
static Node *array(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin(p, N_ARRAY);
    bump(p);
    for (bool more = true; more && !at_end(p); more = eat(p, ","))
        add(p, node, parse_expr(p));
    if (node->list.len == 1 && eat(p, ";")) {
        node->kind = N_REPEAT;
        node->lhs = node->list.at[--node->list.len];
        node->rhs = parse_expr(p);
    }
    expect(p, "]");
    return finish(p, node);
}

static Node *after_keyword(Parser *p, NodeKind kind)
{
    return begin_at(p, kind, bump(p)->span);
}

/* if = if condition block (else (if | block))? */
static Node *if_expr(Parser *p, ExprPlace place)
{
    Node *node = after_keyword(p, N_IF);
    descend(p);
    node->lhs = parse_expr_in(p, IN_CONDITION);
    node->body = parse_block(p);
    if (eat(p, "else"))
        node->rhs = at(p, "if") ? if_expr(p, place) : parse_block(p);
    return ascend(p, finish(p, node));
}

static Node *let_condition(Parser *p, ExprPlace place)
{
    Node *node = after_keyword(p, N_LET_CONDITION);
    node->pat = parse_pattern(p);
    expect(p, "=");
    node->rhs = parse_scrutinee(p, place);
    return finish(p, node);
}

/* arm = pattern (if expr)? => expr ,? */
static Node *arm(Parser *p)
{
    Node *node = begin(p, N_ARM);
    node->attributes = parse_outer_attributes(p);
    node->pat = parse_pattern(p);
    node->lhs = eat(p, "if") ? parse_expr(p) : NULL;
    expect(p, "=>");
    node->body = parse_statement_expr(p, NULL);
    finish(p, node);
    if (!eat(p, ",") && !at_end(p) && !is_block_like(node->body))
        syntax_error(p, ",");
    return node;
}

static Node *match_expr(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = after_keyword(p, N_MATCH);
    node->lhs = parse_expr_in(p, IN_CONDITION);
    expect(p, "{");
    parse_inner_attributes(p, node);
    while (!at_end(p))
        add(p, node, arm(p));
    bump(p);
    return finish(p, node);
}

/* loop = (loop | while condition | for pattern in condition) block */
static Node *loop_expr(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = after_keyword(p, at(p, "for") ? N_FOR : at(p, "while") ? N_WHILE : N_LOOP);
    if (node->kind == N_FOR) {
        node->pat = parse_pattern(p);
        expect(p, "in");
    }
    if (node->kind != N_LOOP)
        node->lhs = parse_expr_in(p, IN_CONDITION);
    node->body = parse_block(p);
    return finish(p, node);
}

static Node *labelled(Parser *p, ExprPlace place)
{
    Ident label = take_ident(p);
    expect(p, ":");
    Node *node = token_is_any(p->token, "loop while for") ? loop_expr(p, place) : parse_block(p);
    node->name = label;
    node->span = span_join(label.span, p->last);
    return node;
}

/* jump = return expr? | break label? expr? | continue label? */
static Node *jump(Parser *p, ExprPlace place)
{
    Node *node = after_keyword(p, at(p, "return")  ? N_RETURN
                                  : at(p, "break") ? N_BREAK
                                                   : N_CONTINUE);
    if (node->kind != N_RETURN && p->token->kind == TOKEN_LIFETIME && !token_is(peek(p, 1), ":"))
        node->name = take_ident(p);
    bool block_follows = node->kind == N_BREAK && place == IN_CONDITION && at(p, "{");
    if (node->kind != N_CONTINUE && starts_expr(p->token) && !block_follows)
        node->lhs = parse_expr_in(p, node->kind == N_RETURN ? ANYWHERE : place);
    return finish(p, node);
}

static Node *closure_parameter(Parser *p)
{
    Node *node = begin(p, N_PARAM);
    node->attributes = parse_outer_attributes(p);
    node->pat = parse_single_pattern(p);
    node->type = eat(p, ":") ? parse_type(p) : NULL;
    return finish(p, node);
}

/* closure = binder async? move? | parameter,* | (expr | -> type block)
 * block-expr = (unsafe | const | async move?)? block */
static Node *closure_or_block(Parser *p, ExprPlace place)
{
    Node *node = begin(p, N_CLOSURE);
    node->generics = parse_binder(p);
    node->flags = flag_if(p, "unsafe", F_UNSAFE);
    node->flags |= flag_if(p, "const", F_CONST);
    node->flags |= flag_if(p, "async", F_ASYNC);
    node->flags |= flag_if(p, "move", F_MOVE);
    if (!eat_char(p, '|')) {
        Node *block = parse_block(p);
        block->flags |= node->flags;
        block->span = span_join(node->span, p->last);
        return block;
    }
    for (bool more = true; more && !at_char(p, '|'); more = eat(p, ","))
        add(p, node, closure_parameter(p));
    expect_char(p, '|');
    node->type = eat(p, "->") ? parse_type(p) : NULL;
    node->body = node->type ? parse_block(p) : parse_expr_in(p, place);
    return finish(p, node);
}

/* `for <` starts a closure's binder, unless it starts a pattern such as `<T>::X`. */
static Node *for_expr(Parser *p, ExprPlace place)
{
    bool binder = token_is(peek(p, 1), "<") &&
                  (peek(p, 2)->kind == TOKEN_LIFETIME || token_is(peek(p, 2), ">"));
    return binder ? closure_or_block(p, place) : loop_expr(p, place);
}

static Node *underscore(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    return after_keyword(p, N_UNDERSCORE);
}

static const struct {
    const char *first;
    Node *(*parse)(Parser *p, ExprPlace place);
} forms[] = {
    {"(", parenthesized},
    {"[", array},
    {"{ | || move unsafe const async", closure_or_block},
    {"if", if_expr},
    {"let", let_condition},
    {"match", match_expr},
    {"loop while", loop_expr},
    {"for", for_expr},
    {"return break continue", jump},
    {"_", underscore},
};

Node *parse_primary(Parser *p, ExprPlace place)
{
    if (starts_path(p->token))
        return path_expr(p, place);
    if (at_fragment(p, FRAGMENT_BLOCK))
        return parse_block(p);
    if (at_fragment(p, FRAGMENT_EXPR) || starts_literal(p->token))
        return literal(p);
    if (p->token->kind == TOKEN_LIFETIME)
        return labelled(p, place);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (token_is_any(p->token, forms[i].first))
            return forms[i].parse(p, place);
    syntax_error(p, "an expression");
}
