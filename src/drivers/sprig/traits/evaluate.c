/* Works out the value of a const: arithmetic on integers, `bool` and `char`, and other consts. */
#include "traits/evaluate.h"
#include "traits/index.h"

enum {
    MAX_VALUE_BITS = 100
};

static bool is_signed(const Type *type)
{
    return type->kind == TY_INT && type->name[0] == 'i';
}

static Type *expanded(Program *p, Type *type)
{
    for (int depth = 0; type->kind == TY_ALIAS && depth < MAX_NESTING; depth++)
        type = substitute(p, lower_type(p, type->def->node->type), type->args);
    return type;
}

/* As a cast to the type does. False for a type whose values don't all fit. */
static bool wrap(const Type *type, Int128 *value)
{
    guint bits = type && type->kind == TY_INT ? integer_bits(type) : 0;
    if (!bits || bits > MAX_VALUE_BITS)
        return bits && (*value >= 0 || is_signed(type));
    Uint128 range = (Uint128)1 << bits, low = (Uint128)*value & (range - 1);
    *value = is_signed(type) && low >= range / 2 ? (Int128)low - (Int128)range : (Int128)low;
    return true;
}

static bool apply(char sign, Int128 a, Int128 b, Int128 *value)
{
    switch (sign) {
    case '+':
        return !__builtin_add_overflow(a, b, value);
    case '-':
        return !__builtin_sub_overflow(a, b, value);
    case '*':
        return !__builtin_mul_overflow(a, b, value);
    case '/':
    case '%':
        if (b)
            *value = sign == '/' ? a / b : a % b;
        return b;
    case '<':
        return b >= 0 && b < MAX_VALUE_BITS && !__builtin_mul_overflow(a, (Int128)1 << b, value);
    case '>':
        if (b >= 0 && b < MAX_VALUE_BITS)
            *value = a >> b;
        return b >= 0 && b < MAX_VALUE_BITS;
    default:
        *value = sign == '&' ? a & b : sign == '|' ? a | b : a ^ b;
        return true;
    }
}

static bool evaluate_binary(Program *p, const Node *expr, Type *type, Int128 *value)
{
    const char *sign = expr->name.text;
    bool compares = vf_is_one_of(sign, "== != < <= > >="), shifts = vf_is_one_of(sign, "<< >>");
    Int128 a, b;
    if (!constant_value(p, expr->lhs, compares ? NULL : type, &a) ||
        !constant_value(p, expr->rhs, compares || shifts ? NULL : type, &b))
        return false;
    if (!compares)
        return apply(sign[0], a, b, value) && (!same_text(sign, "<<") || wrap(type, value));
    *value = vf_is_one_of(sign, a < b ? "!= < <=" : a > b ? "!= > >=" : "== <= >=");
    return true;
}

static bool evaluate_unary(Program *p, const Node *expr, Type *type, Int128 *value)
{
    bool negates = same_text(expr->name.text, "-");
    if (!constant_value(p, expr->lhs, negates ? NULL : type, value))
        return false;
    bool is_bool = type && type->kind == TY_BOOL;
    *value = negates ? -*value : is_bool ? !*value : ~*value;
    return negates || is_bool || wrap(type, value);
}

/* The one const of that name in the impls for the type, if those leave no doubt. */
static const Def *associated_const(Program *p, Node *path)
{
    Symbol name = path_segment(path, 0)->name.text;
    Type *self = expanded(p, lower_qualifier(p, path, true));
    if (self->args.len || (self->kind != TY_ADT && self->kind != TY_INT))
        return NULL;
    VfList inherent = library_inherent(p->session, library_head(self), name);
    if (inherent.len == 1 && !path->path)
        return inherent.at[0];
    const Def *found = NULL;
    VfList namesakes = crate_associated(p->crate, name);
    EACH (Def, item, namesakes) {
        const Type *own = def_is(item->parent, N_IMPL) ? lower_self(p, item->parent) : NULL;
        if (!own || own->kind != self->kind || own->def != self->def || own->name != self->name)
            continue;
        const Node *trait = item->parent->node->path;
        if (path->path &&
            (!trait || node_def(p->session, trait) != node_def(p->session, path->path)))
            continue;
        if (found)
            return NULL;
        found = item;
    }
    return found;
}

static bool variant_value(Program *p, const Def *variant, Int128 *value)
{
    const Node *enumeration = variant->parent->node;
    for (guint i = variant->index + 1; i--;) {
        Node *given = ((const Node *)enumeration->list.at[i])->rhs;
        if (!given)
            continue;
        if (!constant_value(p, given, discriminant_type(p, enumeration), value))
            return false;
        *value += variant->index - i;
        return true;
    }
    *value = variant->index;
    return true;
}

static bool evaluate_name(Program *p, Node *path, Int128 *value)
{
    const Def *def = path->flags & F_RELATIVE || path->type ? associated_const(p, path)
                                                            : node_def(p->session, path);
    if (def_is(def, N_VARIANT))
        return variant_value(p, def, value);
    return def_is(def, N_CONST) && def->node->body && !def_is(def->parent, N_TRAIT) &&
           constant_value(p, def->node->body, lower_type(p, def->node->type), value);
}

/* Of the types whose size the language fixes. */
static bool size_of(Program *p, Type *type, Int128 *value)
{
    type = expanded(p, type);
    if (type->kind == TY_INT)
        *value = integer_bits(type) / CHAR_BIT;
    else if (type->kind == TY_BOOL || is_unit(type))
        *value = type->kind == TY_BOOL;
    else if (type->kind == TY_CHAR || type->kind == TY_FLOAT)
        *value = same_text(type->name, "f64") ? sizeof(double) : sizeof(gunichar);
    else
        return false;
    return true;
}

static bool evaluate_call(Program *p, const Node *call, Int128 *value)
{
    const Node *path = call->lhs->kind == N_NAME ? call->lhs->path : NULL;
    const Node *arguments = path ? path_segment(path, 0)->generics : NULL;
    return arguments && arguments->list.len == 1 &&
           node_def(p->session, path) == library_item(p->session, "core::mem::size_of", NS_VALUE) &&
           size_of(p, lower_type(p, arguments->list.at[0]), value);
}

static bool evaluate_literal(Program *p, const Token *token, Int128 *value)
{
    if (token->kind == TOKEN_INT)
        return !literal_is_float(token) && literal_integer(token, (Uint128 *)value) && *value >= 0;
    size_t length;
    const char *text = literal_value(p->session, token, &length);
    if (text && token->kind == TOKEN_CHAR)
        *value = g_utf8_get_char(text);
    else if (text && token->kind == TOKEN_BYTE)
        *value = g_ascii_strtoll(text, NULL, 10);
    else
        *value = token_is(token, "true");
    return text && (token->kind == TOKEN_CHAR || token->kind == TOKEN_BYTE ||
                    token_is_any(token, "true false"));
}

static bool evaluate_form(Program *p, Node *expr, Type *type, Int128 *value)
{
    switch (expr->kind) {
    case N_LITERAL:
        return evaluate_literal(p, expr->token, value);
    case N_NAME:
        return evaluate_name(p, expr->path, value);
    case N_BLOCK:
        EACH (Node, statement, expr->list)
            if (!node_is_item(statement) && statement != block_tail(expr))
                return false;
        return block_tail(expr) && constant_value(p, block_tail(expr)->lhs, type, value);
    case N_BINARY:
    case N_LOGICAL:
        return evaluate_binary(p, expr, type, value);
    case N_UNARY:
        return evaluate_unary(p, expr, type, value);
    case N_CAST:
        return constant_value(p, expr->lhs, NULL, value) &&
               wrap(expanded(p, lower_type(p, expr->type)), value);
    case N_IF:
        return expr->rhs && constant_value(p, expr->lhs, NULL, value) &&
               constant_value(p, *value ? expr->body : expr->rhs, type, value);
    case N_CALL:
        return evaluate_call(p, expr, value);
    default:
        return false;
    }
}

bool constant_value(Program *p, Node *expr, Type *type, Int128 *value)
{
    type = type ? expanded(p, type) : NULL;
    bool has_value = ++p->depth <= MAX_NESTING && --p->steps_left >= 0 &&
                     evaluate_form(p, without_parentheses(expr), type, value);
    p->depth--;
    Int128 limit = (Int128)1 << MAX_VALUE_BITS;
    if (!has_value || *value <= -limit || *value >= limit)
        return false;
    Int128 wrapped = *value;
    return !type || type->kind != TY_INT || (wrap(type, &wrapped) && wrapped == *value);
}

const char *value_text(Session *session, Int128 value)
{
    return vf_arena_printf(session->arena, "%s%s", value < 0 ? "-" : "",
                           integer_text(session, value < 0 ? -value : value));
}

const char *constant_text(Program *p, Node *expr, Type *type)
{
    Int128 value;
    type = expanded(p, type);
    if (!constant_value(p, expr, type, &value))
        return NULL;
    if (type->kind == TY_BOOL)
        return value ? "true" : "false";
    if (type->kind != TY_CHAR)
        return value_text(p->session, value);
    char text[sizeof "\U0010FFFF"] = "";
    g_unichar_to_utf8((gunichar)value, text);
    return value ? intern(p->session, text) : NULL;
}
