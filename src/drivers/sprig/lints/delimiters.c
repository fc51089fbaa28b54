/* The lints on parentheses and braces that change nothing. */
#include "lints/linter.h"

/* Where an expression stands. */
typedef enum {
    POSITION_OTHER, /* rustc doesn't look at its delimiters */
    POSITION_VALUE,
    POSITION_BEFORE_BLOCK, /* a condition, or what a `for` goes through */
    POSITION_MATCHED,      /* the same for what a pattern is matched against */
    POSITION_RESULT,       /* of a block, an arm or a closure */
    POSITION_UNSURE,
} ExprPosition;

static ExprPosition value_if(bool is_value)
{
    return is_value ? POSITION_VALUE : POSITION_OTHER;
}

static ExprPosition position_of(const Node *expr, const Node *parent)
{
    switch (parent->kind) {
    case N_CALL:
    case N_METHOD_CALL:
        return value_if(expr != parent->callee);
    case N_ASSIGN:
    case N_COMPOUND_ASSIGN:
    case N_INDEX:
        return value_if(expr == parent->rhs);
    case N_RETURN:
    case N_BREAK:
    case N_CONST:
    case N_STATIC:
        return POSITION_VALUE;
    case N_LET:
        if (expr != parent->init)
            return POSITION_OTHER;
        return parent->body ? POSITION_UNSURE : POSITION_VALUE;
    case N_IF:
    case N_WHILE:
    case N_FOR:
        return expr == parent->condition ? POSITION_BEFORE_BLOCK : POSITION_OTHER;
    case N_MATCH:
    case N_LET_CONDITION:
        return POSITION_MATCHED;
    case N_STATEMENT:
        return (parent->flags & F_SEMICOLON) ? POSITION_OTHER : POSITION_RESULT;
    case N_ARM:
        return expr == parent->body ? POSITION_RESULT : POSITION_OTHER;
    case N_CLOSURE:
    case N_TYPE_ARRAY:
    case N_REPEAT:
    case N_ARGUMENTS:
    case N_STD_MACRO:
    case N_FORMAT_ARGS:
        return POSITION_UNSURE;
    default:
        return POSITION_OTHER;
    }
}

static bool is_block_like(const Node *expr)
{
    return expr->kind == N_BLOCK || expr->kind == N_IF || expr->kind == N_MATCH ||
           expr->kind == N_LOOP || expr->kind == N_WHILE || expr->kind == N_FOR;
}

/* Without delimiters, `{ 0 } + 1` might be read as a statement. */
static bool starts_with_block(const Node *expr)
{
    while (expr->kind == N_BINARY || expr->kind == N_LOGICAL || expr->kind == N_CALL ||
           expr->kind == N_CAST || expr->kind == N_INDEX) {
        expr = expr->lhs;
        if (is_block_like(expr))
            return true;
    }
    return false;
}

/* Without delimiters, the expression would take the block after it for its own. */
static bool would_take_block(const Node *expr)
{
    if (expr->kind == N_RANGE)
        return expr->rhs && expr->rhs->kind == N_BLOCK;
    return expr->kind == N_RETURN || expr->kind == N_BREAK || expr->kind == N_STRUCT_LITERAL;
}

static bool needs_delimiters(const Node *inner, ExprPosition position)
{
    bool is_before_block = position == POSITION_BEFORE_BLOCK || position == POSITION_MATCHED;
    return starts_with_block(inner) || (is_before_block && would_take_block(inner));
}

/* Whether it means the same wherever it stands. */
static bool is_plain(const Node *expr)
{
    if (expr->span.mark || expr->attributes.len > 0)
        return false;

    switch (expr->kind) {
    case N_LITERAL:
    case N_NAME:
    case N_PAREN:
        return true;
    case N_UNARY:
    case N_DEREF:
    case N_CALL:
    case N_METHOD_CALL:
    case N_FIELD_ACCESS:
        return is_plain(expr->operand);
    case N_BINARY:
        return is_plain(expr->lhs) && is_plain(expr->rhs);
    default:
        return false;
    }
}

/* rustc reports the two delimiters, each with the spaces on its inner side. */
static void report_delimiters(Linter *l, Span span)
{
    const char *text = session_text(l->session, span.lo);
    guint32 length = span.hi - span.lo;
    guint32 start = 1 + strspn(text + 1, " \t\n");
    guint32 end = length - 1;
    while (end > start && g_ascii_isspace(text[end - 1]))
        end--;

    const Node *parent = ancestor(l, 0);
    report_lint(l, parent, (Span){.lo = span.lo, .hi = span.lo + start});
    report_lint(l, parent, (Span){.lo = span.lo + end, .hi = span.hi});
}

static void check_delimited(Linter *l, const Node *outer, const Node *inner, ExprPosition position)
{
    if (position == POSITION_OTHER || needs_delimiters(inner, position))
        return;
    if (position == POSITION_UNSURE || outer->span.mark || !is_plain(inner)) {
        doubt_lint(l, outer);
        return;
    }

    report_delimiters(l, outer->span);
}

static bool is_type_or_pattern(const Node *node)
{
    switch (node->kind) {
    case N_TYPE_PATH:
    case N_TYPE_REF:
    case N_TYPE_POINTER:
    case N_TYPE_TUPLE:
    case N_TYPE_SLICE:
    case N_TYPE_ARRAY:
    case N_TYPE_FN:
    case N_TYPE_DYN:
    case N_TYPE_IMPL:
    case N_TYPE_NEVER:
    case N_TYPE_INFER:
    case N_PAT_BINDING:
    case N_PAT_WILD:
    case N_PAT_LITERAL:
    case N_PAT_RANGE:
    case N_PAT_REF:
    case N_PAT_PATH:
    case N_PAT_TUPLE:
    case N_PAT_TUPLE_STRUCT:
    case N_PAT_STRUCT:
    case N_PAT_SLICE:
    case N_PAT_OR:
        return true;
    default:
        return false;
    }
}

/* The tree has no node for the parentheses around a type or a pattern. */
static bool may_be_parenthesized(const Linter *l, const Node *node, const Node *parent)
{
    if (!is_type_or_pattern(node))
        return false;
    if (node->span.lo == node->span.hi || node->span.lo == 0)
        return false;

    /* The only element of a list has the list's parentheses around it. */
    bool is_alone = parent->kind == N_PAT_TUPLE_STRUCT || parent->kind == N_PAT_TUPLE ||
                    parent->kind == N_ARGUMENTS || parent->span.lo == node->span.lo;
    const char *before = session_text(l->session, node->span.lo - 1);
    bool is_tuple = node->kind == N_TYPE_TUPLE || node->kind == N_PAT_TUPLE;
    if (before[1] == '(' && !is_tuple)
        return true;
    return !is_alone && before[0] == '(' && *session_text(l->session, node->span.hi) == ')';
}

void check_parens(Linter *l, const Node *node)
{
    const Node *parent = ancestor(l, 0);
    if (node->kind == N_PAREN)
        check_delimited(l, node, node->operand, position_of(node, parent));
    else if (parent && may_be_parenthesized(l, node, parent))
        doubt_lint(l, node);
}

static bool is_on_one_line(const Linter *l, Span span)
{
    return !memchr(session_text(l->session, span.lo), '\n', span.hi - span.lo);
}

void check_braces(Linter *l, const Node *node)
{
    bool is_bare_block = node->kind == N_BLOCK && !node->flags && !node->name.text;
    if (!is_bare_block || node->list.len != 1 || !block_tail(node))
        return;
    if (node->span.mark || !is_on_one_line(l, node->span))
        return;

    /* Braces make a temporary of what is matched, and are usual in an arm or a closure. */
    const Node *parent = ancestor(l, 0);
    ExprPosition position = position_of(node, parent);
    if (position == POSITION_MATCHED || parent->kind == N_LET)
        return;
    if (parent->kind == N_ARM || parent->kind == N_CLOSURE)
        return;
    check_delimited(l, node, block_tail(node)->operand, position);
}
