/* Operators: binary ones by precedence climbing, then prefix ones. */
#include "syntax/parser.h"

/* From the loosest to the tightest: here the order is the meaning. */
typedef enum {
    BINDS_ASSIGN,
    BINDS_RANGE,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARE,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_CAST,
} Precedence;

typedef struct {
    const char *spellings;
    Precedence precedence;
    NodeKind kind;
} Infix;

static const Infix infixes[] = {
    {"=", BINDS_ASSIGN, N_ASSIGN},
    {"+= -= *= /= %= ^= &= |= <<= >>=", BINDS_ASSIGN, N_COMPOUND_ASSIGN},
    {".. ..= ...", BINDS_RANGE, N_RANGE},
    {"|| or", BINDS_OR, N_LOGICAL},
    {"&& and", BINDS_AND, N_LOGICAL},
    {"== != < > <= >= <-", BINDS_COMPARE, N_BINARY},
    {"|", BINDS_BIT_OR, N_BINARY},
    {"^", BINDS_BIT_XOR, N_BINARY},
    {"&", BINDS_BIT_AND, N_BINARY},
    {"<< >>", BINDS_SHIFT, N_BINARY},
    {"+ -", BINDS_SUM, N_BINARY},
    {"* / %", BINDS_PRODUCT, N_BINARY},
    {"as", BINDS_CAST, N_CAST},
};

static Node *binary(Parser *p, Precedence lowest, ExprPlace place);

bool starts_expr(const Token *token)
{
    Fragment inner = token_fragment(token);
    return starts_path(token) || starts_literal(token) || token->kind == TOKEN_LIFETIME ||
           inner == FRAGMENT_EXPR || inner == FRAGMENT_BLOCK ||
           token_is_any(token,
                        "( [ { ! * & && | || .. ..= ... # _ async box break const continue do for "
                        "gen if let loop match move return static try unsafe while yield");
}

static const Infix *infix_at(const Parser *p)
{
    if (at_end(p) || at(p, ";") || at(p, ","))
        return NULL;
    /* In a macro's input, `and` may follow an expression. */
    if (token_is_name(p->token) && !p->recovers)
        return NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++)
        if (token_is_any(p->token, infixes[i].spellings))
            return &infixes[i];
    return NULL;
}

/* borrow = & mut? | & raw (const | mut) */
static Node *borrow_operator(Parser *p)
{
    Node *node = begin(p, N_BORROW);
    expect_char(p, '&');
    if (at_lifetime(p) && !token_is(peek(p, 1), ":"))
        node->name = take_ident(p);
    if (at(p, "pin") && token_is_any(peek(p, 1), "const mut"))
        fail_unknown(p, "pinned borrow");

    if (at(p, "raw") && token_is_any(peek(p, 1), "const mut")) {
        node->kind = N_RAW_BORROW;
        bump(p);
        if (eat(p, "const"))
            return node;
    }
    eat_flag(p, node, "mut", F_MUTABLE);
    return node;
}

/* prefix-operator = - | ! | * | borrow
 * NULL if there is none. */
static Node *prefix_operator(Parser *p)
{
    if (at(p, "&") || at(p, "&&"))
        return borrow_operator(p);
    if (at(p, "+") && token_is(peek(p, 1), "+"))
        fail_with(p, span_join(p->token->span, peek(p, 1)->span), "there is no `++`");
    if (at(p, "+") && (peek(p, 1)->kind == TOKEN_INT || peek(p, 1)->kind == TOKEN_FLOAT))
        emit_error(p, bump(p)->span, "there is no prefix `+`");
    if (at(p, "~"))
        emit_error(p, p->token->span, "bits are inverted by `!`, not `~`");
    else if (!at(p, "-") && !at(p, "!") && !at(p, "*"))
        return NULL;

    Node *node = begin(p, at(p, "*") ? N_DEREF : N_UNARY);
    node->name = take_ident(p);
    if (same_text(node->name.text, "~"))
        node->name.text = intern(p->session, "!");
    return node;
}

/* unary = attribute* (prefix-operator unary | postfix) */
static Node *unary(Parser *p, ExprPlace place)
{
    descend(p);
    VfList attributes = parse_outer_attributes(p);
    Span start = p->token->span;

    Node *node = prefix_operator(p);
    if (node) {
        node->operand = at_any(p, ".. ..=") ? binary(p, BINDS_OR, place) : unary(p, place);
        finish(p, node);
        if (node->kind == N_BORROW && node->name.text)
            emit_error(p, node->span, "a borrow can't have a lifetime");
    } else {
        node = parse_postfix(p, parse_primary(p, place), start);
    }

    ascend(p);
    return with_attributes(p, attributes, node);
}

/* range = expr? (.. | ..=) expr? */
static Node *range(Parser *p, Node *low, Span start, ExprPlace place)
{
    Node *node = begin_around(p, N_RANGE, low, start);
    const Token *dots = bump(p);
    if (token_is(dots, "..."))
        emit_error(p, dots->span, "a range is written with `..` or `..=`");
    if (!token_is(dots, ".."))
        node->flags = F_INCLUSIVE;

    bool block_follows = place == IN_CONDITION && at(p, "{");
    if (starts_expr(p->token) && !block_follows) {
        node->rhs = binary(p, BINDS_OR, place);
    } else if (node->flags & F_INCLUSIVE) {
        emit_error(p, dots->span, "inclusive range with no end");
        node_reset(node, N_ERROR);
    }
    return finish(p, node);
}

static Ident take_operator(Parser *p)
{
    if (at(p, "<-")) {
        emit_expecting(p, "a space between `<` and `-`");
        eat_char(p, '<');
        return (Ident){.text = intern(p->session, "<"), .span = p->last};
    }

    if (at_any(p, "and or")) {
        Symbol text = intern(p->session, at(p, "and") ? "&&" : "||");
        emit_expecting(p, text);
        return (Ident){.text = text, .span = bump(p)->span};
    }

    bool is_equality = at(p, "==") || at(p, "!=");
    Ident symbol = take_ident(p);
    if (is_equality && at(p, "=") && p->token->span.lo == symbol.span.hi)
        emit_error(p, span_join(symbol.span, bump(p)->span), "there is no `===` or `!==`");
    return symbol;
}

static void cast_type(Parser *p, Node *cast)
{
    cast->type = parse_type_without_plus(p);
}

static Node *infix_operation(Parser *p, const Infix *infix, Node *lhs, Span start, ExprPlace place)
{
    if (infix->kind == N_RANGE)
        return range(p, lhs, start, place);

    Node *node = begin_around(p, infix->kind, lhs, start);
    node->name = take_operator(p);
    if (infix->kind == N_CAST) {
        /* rustc tries whether the `<` of `x as T < y` was meant to compare. */
        bool may_compare = token_is_any(peek(p, 1), "< <<");
        if (!may_compare)
            cast_type(p, node);
        else if (!attempt_rule(p, cast_type, node))
            fail_unknown(p, "`<` after the type of a cast");
    } else if (infix->precedence == BINDS_ASSIGN) {
        node->rhs = binary(p, BINDS_ASSIGN, place);
    } else {
        if (at(p, "+") && same_text(node->name.text, "+") && p->last.hi == p->token->span.lo)
            fail_with(p, span_join(p->last, p->token->span), "there is no `++`");
        node->rhs = binary(p, infix->precedence + 1, place);
    }
    return finish(p, node);
}

/* The rest of `a < b < c`, or of `f<T>(x)` and `Vec<T>::new()`, which lack a `::`. */
static Node *chained_comparison(Parser *p, Node *first, ExprPlace place)
{
    if (at(p, "<") && first->lhs->kind == N_NAME && first->rhs->kind == N_NAME &&
        token_is_any(peek(p, 2), "> >> < ,"))
        fail_unknown(p, "nested generic arguments without `::`");

    emit_error(p, first->name.span, "comparisons can't be chained");
    emit_error(p, bump(p)->span, "comparisons can't be chained");
    binary(p, BINDS_BIT_OR, place);

    node_reset(first, N_ERROR);
    return finish(p, first);
}

/* Takes the operators that bind at least as tightly as `lowest`. */
static Node *climb(Parser *p, Node *lhs, Span start, Precedence lowest, ExprPlace place)
{
    const Infix *previous = NULL;
    for (;;) {
        const Infix *infix = infix_at(p);
        if (!infix || infix->precedence < lowest)
            return lhs;
        if (infix == previous && infix->precedence == BINDS_COMPARE) {
            lhs = chained_comparison(p, lhs, place);
            previous = NULL;
            continue;
        }
        if (infix == previous && infix->kind == N_RANGE)
            fail_expecting(p, "parentheses around a range");

        lhs = infix_operation(p, infix, lhs, start, place);
        previous = infix;
    }
}

/* binary = (unary | range) (infix-operator binary)* */
static Node *binary(Parser *p, Precedence lowest, ExprPlace place)
{
    Span start = p->token->span;
    Node *first = NULL;
    if (!at(p, "..") && !at(p, "..=") && !at(p, "..."))
        first = unary(p, place);

    descend(p);
    if (!first)
        first = range(p, NULL, start, place);
    Node *node = climb(p, first, start, lowest, place);
    ascend(p);
    return node;
}

Node *parse_expr_in(Parser *p, ExprPlace place)
{
    return binary(p, BINDS_ASSIGN, place);
}

Node *parse_expr(Parser *p)
{
    return parse_expr_in(p, ANYWHERE);
}

Node *parse_scrutinee(Parser *p, ExprPlace place)
{
    return binary(p, BINDS_COMPARE, place);
}

bool is_block_like(const Node *expr)
{
    switch (expr->kind) {
    case N_BLOCK:
        return !(expr->flags & F_ASYNC);
    case N_UNSTABLE:
    case N_IF:
    case N_MATCH:
    case N_LOOP:
    case N_WHILE:
    case N_FOR:
        return true;
    default:
        return false;
    }
}

static bool at_block_like(const Parser *p)
{
    if (at(p, "for"))
        return !token_is(peek(p, 1), "<");
    if (at(p, "try"))
        return p->token->reserved;
    return at_any(p, "{ if match loop while unsafe const") || at_lifetime(p) ||
           at_fragment(p, FRAGMENT_BLOCK) || at_fragment(p, FRAGMENT_EXPR);
}

Node *parse_statement_expr(Parser *p, Node *first)
{
    if (!first && !at_block_like(p))
        return parse_expr(p);

    Span start = first ? first->span : p->token->span;
    descend(p);
    Node *node = first;
    if (!node)
        node = parse_primary(p, ANYWHERE);

    if (!is_block_like(node) || at(p, ".") || at(p, "?")) {
        node = parse_postfix(p, node, start);
        node = climb(p, node, start, BINDS_ASSIGN, ANYWHERE);
    }
    ascend(p);
    return node;
}
