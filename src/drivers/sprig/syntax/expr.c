/* Operators: binary ones by precedence climbing, then prefix and postfix ones. */
#include "syntax/parser.h"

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
    {".. ..=", BINDS_RANGE, N_RANGE},
    {"||", BINDS_OR, N_LOGICAL},
    {"&&", BINDS_AND, N_LOGICAL},
    {"== != < > <= >=", BINDS_COMPARE, N_BINARY},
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
                        "( [ { ! * & && | || .. ..= # _ async box break const continue do for "
                        "gen if let loop match move return static try unsafe while yield");
}

static const Infix *infix_at(const Parser *p)
{
    if (at_end(p) || at(p, ";") || at(p, ","))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++)
        if (token_is_any(p->token, infixes[i].spellings))
            return &infixes[i];
    return NULL;
}

static Node *wrap(Parser *p, NodeKind kind, Node *operand, Span start)
{
    Node *node = begin_at(p, kind, start);
    node->lhs = operand;
    return node;
}

Ident parse_field_name(Parser *p)
{
    if (p->token->kind != TOKEN_INT || p->token->suffix)
        return expect_name(p);
    Ident index = take_ident(p);
    index.text = intern(p->session, index.text);
    return index;
}

/* The lexer takes the `0.1` of `pair.0.1` for a float. */
static Node *two_fields(Parser *p, Node *base, Span start)
{
    const char *text = p->token->text, *dot = strchr(text, '.');
    if (!dot || !dot[1] || p->token->suffix)
        syntax_error(p, "a field");
    Span span = bump(p)->span;
    guint32 middle = span.lo + (dot - text);
    Node *first = wrap(p, N_FIELD_ACCESS, base, start),
         *second = wrap(p, N_FIELD_ACCESS, first, start);
    first->name = (Ident){intern_bytes(p->session, text, dot - text), {span.lo, middle, span.mark}};
    first->span = span_join(start, first->name.span);
    second->name = (Ident){intern(p->session, dot + 1), {middle + 1, span.hi, span.mark}};
    return second;
}

/* member = await | field-name | name (:: arguments)? ( expr,* ) */
static Node *member(Parser *p, Node *base, Span start)
{
    if (p->token->kind == TOKEN_FLOAT)
        return two_fields(p, base, start);
    if (p->token->reserved && eat(p, "await"))
        return wrap(p, N_AWAIT, base, start);
    Node *node = wrap(p, N_FIELD_ACCESS, base, start);
    bool named = p->token->kind == TOKEN_IDENT;
    node->name = parse_field_name(p);
    node->generics = named && eat(p, "::") ? parse_arguments(p) : NULL;
    if (named && (node->generics || at(p, "("))) {
        node->kind = N_METHOD_CALL;
        comma_list(p, node, "(", parse_expr);
    }
    return node;
}

/* postfix = primary (? | . member | ( expr,* ) | [ expr ])* */
static Node *postfix(Parser *p, Node *node, Span start)
{
    for (;; finish(p, node)) {
        if (eat(p, "?")) {
            node = wrap(p, N_TRY, node, start);
        } else if (eat(p, ".")) {
            node = member(p, node, start);
        } else if (at(p, "(")) {
            node = wrap(p, N_CALL, node, start);
            comma_list(p, node, "(", parse_expr);
        } else if (eat(p, "[")) {
            node = wrap(p, N_INDEX, node, start);
            node->rhs = parse_expr(p);
            expect(p, "]");
        } else {
            return node;
        }
    }
}

/* prefix-operator = - | ! | * | & mut? | & raw (const | mut) */
static Node *prefix_operator(Parser *p)
{
    Span start = p->token->span;
    if (at(p, "-") || at(p, "!") || at(p, "*")) {
        Node *node = begin(p, at(p, "*") ? N_DEREF : N_UNARY);
        node->name = take_ident(p);
        return node;
    }
    if (!(at(p, "&") || at(p, "&&")) || !eat_char(p, '&'))
        return NULL;
    bool raw = at(p, "raw") && token_is_any(peek(p, 1), "const mut") && bump(p);
    Node *node = begin_at(p, raw ? N_RAW_BORROW : N_BORROW, start);
    node->flags = flag_if(p, "mut", F_MUTABLE);
    if (raw && !node->flags)
        bump(p);
    return node;
}

static Node *unary(Parser *p, ExprPlace place)
{
    descend(p);
    VfList attributes = parse_outer_attributes(p);
    Span start = p->token->span;
    Node *node = prefix_operator(p);
    if (node) {
        node->lhs = unary(p, place);
        finish(p, node);
    } else {
        node = postfix(p, parse_primary(p, place), start);
    }
    return ascend(p, with_attributes(p, attributes, node));
}

static Node *range(Parser *p, Node *low, Span start, ExprPlace place)
{
    Node *node = wrap(p, N_RANGE, low, start);
    node->flags = token_is(bump(p), "..=") ? F_INCLUSIVE : 0;
    if (node->flags || (starts_expr(p->token) && !(place == IN_CONDITION && at(p, "{"))))
        node->rhs = binary(p, BINDS_OR, place);
    return finish(p, node);
}

static Node *infix_operation(Parser *p, const Infix *infix, Node *lhs, Span start, ExprPlace place)
{
    if (infix->kind == N_RANGE)
        return range(p, lhs, start, place);
    Node *node = wrap(p, infix->kind, lhs, start);
    node->name = take_ident(p);
    if (infix->kind == N_CAST)
        node->type = parse_type_without_plus(p);
    else
        node->rhs = binary(p, infix->precedence + (infix->precedence != BINDS_ASSIGN), place);
    return finish(p, node);
}

static Node *climb(Parser *p, Node *lhs, Span start, Precedence lowest, ExprPlace place)
{
    for (const Infix *infix, *previous = NULL;; previous = infix) {
        /* `a<-1` compares. */
        if (at(p, "<-") && lowest <= BINDS_COMPARE) {
            Node *node = wrap(p, N_BINARY, lhs, start);
            eat_char(p, '<');
            node->name = (Ident){intern(p->session, "<"), p->last};
            node->rhs = binary(p, BINDS_BIT_OR, place);
            lhs = finish(p, node);
        }
        infix = infix_at(p);
        if (!infix || infix->precedence < lowest)
            return lhs;
        if (infix == previous && (infix->precedence == BINDS_COMPARE || infix->kind == N_RANGE))
            syntax_error(p, "parentheses");
        lhs = infix_operation(p, infix, lhs, start, place);
    }
}

static Node *binary(Parser *p, Precedence lowest, ExprPlace place)
{
    Span start = p->token->span;
    bool open_range = at(p, "..") || at(p, "..=");
    Node *first = open_range ? NULL : unary(p, place);
    descend(p);
    return ascend(p, climb(p, first ? first : range(p, NULL, start, place), start, lowest, place));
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
    return token_is_any(p->token, "{ if match loop while unsafe const") ||
           p->token->kind == TOKEN_LIFETIME || (at(p, "for") && !token_is(peek(p, 1), "<")) ||
           at_fragment(p, FRAGMENT_BLOCK) || at_fragment(p, FRAGMENT_EXPR);
}

Node *parse_statement_expr(Parser *p, Node *first)
{
    Span start = first ? first->span : p->token->span;
    if (!first && !at_block_like(p))
        return parse_expr(p);
    descend(p);
    Node *node = first ? first : parse_primary(p, ANYWHERE);
    if (!is_block_like(node) || at(p, ".") || at(p, "?"))
        node = climb(p, postfix(p, node, start), start, BINDS_ASSIGN, ANYWHERE);
    return ascend(p, node);
}
