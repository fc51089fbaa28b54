/* Array lengths and const arguments. */
#include "types/checker.h"

__extension__ typedef __int128 Int128;

/* Checking a body takes far more stack than one level of a type does. */
enum {
    DEPTH_OF_A_BODY = MAX_NESTING / 10
};

static bool evaluate(Program *p, Node *expr, Int128 *value);

static bool evaluate_binary(Program *p, const Node *expr, Int128 *value)
{
    Int128 a, b;
    if (!evaluate(p, expr->lhs, &a) || !evaluate(p, expr->rhs, &b))
        return false;
    switch (expr->name.text[1] ? '\0' : expr->name.text[0]) {
    case '+':
        *value = a + b;
        return true;
    case '-':
        *value = a - b;
        return true;
    case '*':
        *value = a * b;
        return true;
    case '/':
        *value = b ? a / b : 0;
        return b;
    case '%':
        *value = b ? a % b : 0;
        return b;
    default:
        return false;
    }
}

static bool evaluate_form(Program *p, Node *expr, Int128 *value)
{
    const Def *def =
        expr->kind == N_NAME && !(expr->path->flags & F_RELATIVE) ? expr->path->def : NULL;
    if (def_is(def, N_CONST))
        return def->node->body && evaluate(p, def->node->body, value);
    switch (expr->kind) {
    case N_LITERAL:
        return expr->token->kind == TOKEN_INT && literal_integer(expr->token, (Uint128 *)value) &&
               *value >= 0;
    case N_BLOCK:
        return expr->list.len == 1 && block_tail(expr) && evaluate(p, block_tail(expr)->lhs, value);
    case N_BINARY:
        return evaluate_binary(p, expr, value);
    case N_UNARY:
        if (!same_text(expr->name.text, "-") || !evaluate(p, expr->lhs, value))
            return false;
        *value = -*value;
        return true;
    default:
        return false;
    }
}

/* Only integer arithmetic, on values small enough that no product overflows. */
static bool evaluate(Program *p, Node *expr, Int128 *value)
{
    bool known_value = ++p->depth <= MAX_NESTING && --p->steps_left >= 0 &&
                       evaluate_form(p, without_parentheses(expr), value);
    p->depth--;
    return known_value && *value >= -G_MAXINT64 && *value <= G_MAXINT64;
}

const char *check_constant(Program *p, Node *expr, Type *type)
{
    Typed *result = typed(p->session, expr);
    if (result->type || result->unsupported)
        return result->unsupported;
    result->unsupported = "const that needs itself";
    p->depth += DEPTH_OF_A_BODY;
    result->unsupported = p->depth > MAX_NESTING ? "nesting limit" : check_anonymous(p, expr, type);
    p->depth -= DEPTH_OF_A_BODY;
    return result->unsupported;
}

static const Def *lone_parameter(const Node *expr)
{
    if (expr->kind == N_BLOCK && expr->list.len == 1 && block_tail(expr))
        expr = block_tail(expr)->lhs;
    const Def *def =
        expr->kind == N_NAME && !(expr->path->flags & F_RELATIVE) ? expr->path->def : NULL;
    return def && def->kind == DEF_PARAM ? def : NULL;
}

Type *written_const(Program *p, Node *expr, Type *type)
{
    Session *s = p->session;
    if (expr->kind == N_TYPE_INFER || expr->kind == N_UNDERSCORE)
        return type_named(s, TY_OMITTED, NULL);
    if (lone_parameter(expr))
        return type_new(s, TY_PARAM, lone_parameter(expr), (VfList){0});
    guint errors = s->errors.len;
    const char *problem = check_constant(p, expr, type);
    if (s->errors.len > errors)
        return type_named(s, TY_ERROR, NULL);
    if (problem)
        return type_named(s, TY_UNKNOWN, problem);

    const Node *inner = without_parentheses(expr);
    size_t length;
    if (inner->kind == N_LITERAL) {
        const char *text = literal_value(s, inner->token, &length);
        return strlen(text) == length ? type_named(s, TY_CONST, text)
                                      : type_named(s, TY_UNKNOWN, "NUL in a const argument");
    }
    Int128 value;
    bool has_value =
        evaluate(p, expr, &value) && (value >= 0 || (type->kind == TY_INT && type->name[0] == 'i'));
    Type *result = type_named(
        s, TY_CONST_EXPR,
        has_value ? vf_arena_printf(s->arena, "%" G_GINT64_FORMAT, (gint64)value) : NULL);
    result->expr = expr;
    return result;
}

Type *written_length(Program *p, Node *expr)
{
    return written_const(p, expr, type_primitive(p->session, "usize"));
}
