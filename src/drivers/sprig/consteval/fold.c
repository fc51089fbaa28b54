/* Works out a const from its syntax alone: arithmetic on literals and on other consts. */
#include "consteval/machine.h"
#include "traits/index.h"

Type *expand_aliases(Program *p, Type *type)
{
    for (int depth = 0; type->kind == TY_ALIAS && depth < MAX_NESTING; depth++)
        type = substitute(p, lower_type(p, type->def->node->type), type->args);
    return type;
}

/* Where the syntax doesn't say what type a value has, it is taken as an `i128`. */
static bool fits_type(const Type *type, Int128 value)
{
    if (!type || type->kind != TY_INT)
        return true;
    if (value < 0 && !type_is_signed(type))
        return false;
    return wrap_integer(type, value) == value;
}

static bool fold_binary(Program *p, const Node *expr, Type *type, Int128 *value)
{
    const char *op = expr->name.text;
    bool compares = vf_is_one_of(op, "== != < <= > >=");
    bool shifts = vf_is_one_of(op, "<< >>");
    Type *left_type = compares ? NULL : type;
    Type *right_type = shifts ? NULL : left_type;

    /* What a left shift drops depends on the type. */
    if (!left_type && same_text(op, "<<"))
        return false;

    Int128 left;
    Int128 right;
    if (!fold_constant(p, expr->lhs, left_type, &left))
        return false;
    if (!fold_constant(p, expr->rhs, right_type, &right))
        return false;

    if (!left_type)
        left_type = type_primitive(p->session, "i128");
    return apply_operator(op, left_type, left, right, value);
}

static bool fold_unary(Program *p, const Node *expr, Type *type, Int128 *value)
{
    if (same_text(expr->name.text, "-")) {
        Type *widest = type_primitive(p->session, "i128");
        return fold_constant(p, expr->operand, NULL, value) &&
               apply_operator("-", widest, 0, *value, value);
    }

    if (!type || !fold_constant(p, expr->operand, type, value))
        return false;
    if (type->kind == TY_BOOL)
        *value = !*value;
    else if (type->kind == TY_INT)
        *value = wrap_integer(type, ~*value);
    return type->kind == TY_BOOL || type->kind == TY_INT;
}

static bool fold_cast(Program *p, const Node *expr, Int128 *value)
{
    const Type *target = expand_aliases(p, lower_type(p, expr->type));
    if (target->kind != TY_INT)
        return false;

    /* In the program, an operator's overflow has to be found, and that needs its type. */
    NodeKind kind = without_parentheses(expr->operand)->kind;
    if (kind == N_BINARY && !is_external_node(p->session, expr))
        return false;
    if (!fold_constant(p, expr->operand, NULL, value))
        return false;

    *value = wrap_integer(target, *value);
    return fits_type(target, *value);
}

/* Such as `u8::MAX`. */
static const Def *library_associated_const(Program *p, Node *path)
{
    const Type *self = expand_aliases(p, lower_qualifier(p, path, /*optional=*/true));
    if (path->path || self->args.len || (self->kind != TY_ADT && self->kind != TY_INT))
        return NULL;

    Symbol name = path_segment(path, 0)->name.text;
    VfList found = library_inherent(p->session, library_head(self), name);
    return found.len == 1 ? found.at[0] : NULL;
}

static bool fold_name(Program *p, Node *path, Int128 *value)
{
    const Def *def = node_def(p->session, path);
    if (path->flags & F_RELATIVE || path->type)
        def = library_associated_const(p, path);

    if (!def_is(def, N_CONST) || !def->node->body || def_is(def->parent, N_TRAIT))
        return false;
    return fold_constant(p, def->node->body, lower_type(p, def->node->type), value);
}

/* `size_of::<u8>()`, for the types that are written as they are: primitives, and pointers to them.
 */
static bool fold_call(Program *p, const Node *call, Int128 *value)
{
    if (call->callee->kind != N_NAME)
        return false;

    const Node *path = call->callee->path;
    VfList arguments = list_of(path_segment(path, 0)->generics);
    const Def *size_of = library_item(p->session, "core::mem::size_of", NS_VALUE);
    if (arguments.len != 1 || node_def(p->session, path) != size_of)
        return false;

    Type *type = expand_aliases(p, lower_type(p, arguments.at[0]));
    const Type *target = is_pointer_like(type) ? type_arg(type, 0) : type;
    Layout layout;
    if ((!type_is_primitive(target) && !is_unit(target)) || !find_layout(p, type, &layout))
        return false;

    *value = layout.size;
    return true;
}

static bool fold_form(Program *p, Node *expr, Type *type, Int128 *value)
{
    switch (expr->kind) {
    case N_LITERAL:
        return scalar_literal(p->session, expr->token, value) && *value >= 0;
    case N_NAME:
        return fold_name(p, expr->path, value);
    case N_BLOCK:
        return expr->list.len == 1 && block_tail(expr) &&
               fold_constant(p, block_tail(expr)->operand, type, value);
    case N_BINARY:
        return fold_binary(p, expr, type, value);
    case N_UNARY:
        return fold_unary(p, expr, type, value);
    case N_CAST:
        return fold_cast(p, expr, value);
    case N_CALL:
        return fold_call(p, expr, value);
    default:
        return false;
    }
}

bool fold_constant(Program *p, Node *expr, Type *type, Int128 *value)
{
    p->steps_left--;
    if (p->steps_left < 0 || p->depth >= MAX_NESTING)
        return false;
    if (type)
        type = expand_aliases(p, type);

    p->depth++;
    bool is_known = fold_form(p, without_parentheses(expr), type, value);
    p->depth--;
    return is_known && fits_type(type, *value);
}
