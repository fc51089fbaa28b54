/* Expressions, and the adjustments around them. */
#include "output/writer.h"

RrNode *with_type(Writer *w, RrNode *out, Type *type)
{
    return rr_set(out, RR_F_TY, write_type(w, type));
}

RrNode *wrapped(Writer *w, RrKind kind, RrNode *operand, Type *type)
{
    RrNode *out = with_type(w, rr_set(rr_node(w->arena, kind), RR_F_EXPR, operand), type);
    return rr_has(out, RR_F_MUTABLE)
               ? rr_set_number(out, RR_F_MUTABLE, shallow_resolve(type)->flags & F_MUTABLE)
               : out;
}

static RrNode *typed_node(Writer *w, RrKind kind, const Node *expr)
{
    return with_type(w, rr_node(w->arena, kind), find_typed(w->session, expr)->type);
}

static RrNode *with_operands(Writer *w, RrNode *out, RrField field, VfList operands)
{
    EACH (Node, operand, operands)
        rr_push(w->arena, out, field, write_expr(w, operand));
    return out;
}

RrNode *write_literal(Writer *w, const Node *literal, bool negated)
{
    static const char *const kinds[] = {
        [TOKEN_IDENT] = "bool", [TOKEN_INT] = "int", [TOKEN_BYTE] = "int",
        [TOKEN_CHAR] = "char",  [TOKEN_STR] = "str", [TOKEN_BYTE_STR] = "byte_str",
        [TOKEN_C_STR] = "c_str"};
    const char *kind = literal_is_float(literal->token) ? "float" : kinds[literal->token->kind];
    size_t length;
    const char *value = literal_value(w->session, literal->token, &length);
    RrNode *out = rr_set_text(rr_node(w->arena, RR_LITERAL), RR_F_KIND, kind);
    rr_set_bytes(out, RR_F_VALUE, negated ? vf_arena_printf(w->arena, "-%s", value) : value,
                 length + negated);
    return vf_is_one_of(kind, "int float")
               ? with_type(w, out, find_typed(w->session, literal)->type)
               : out;
}

static RrNode *write_name(Writer *w, const Node *expr)
{
    const Def *def = find_typed(w->session, expr)->target;
    if (def->kind == DEF_LOCAL)
        return rr_set_local(rr_node(w->arena, RR_LOCAL), def->name, def);
    if (def->kind == DEF_ITEM)
        return set_target(w, typed_node(w, RR_PATH, expr), def, find_typed(w->session, expr)->args);
    return rr_set_number(rr_set_text(typed_node(w, RR_CONST_ARG, expr), RR_F_NAME, def->name),
                         RR_F_INDEX, def->index);
}

static RrNode *write_call(Writer *w, Node *expr)
{
    const Node *callee = expr->kind == N_CALL ? without_parentheses(expr->lhs) : expr;
    const Def *target =
        callee->kind == N_NAME || callee == expr ? find_typed(w->session, callee)->target : NULL;
    bool is_named =
        target && target->kind == DEF_ITEM && !def_is(target, N_CONST) && !def_is(target, N_STATIC);
    RrNode *out = typed_node(w, is_named ? RR_CALL : RR_CALL_VALUE, expr);
    if (is_named)
        set_target(w, out, target, find_typed(w->session, callee)->args);
    else
        rr_set(out, RR_F_CALLEE, write_expr(w, expr->lhs));
    if (is_named && callee == expr)
        rr_push(w->arena, out, RR_F_ARGS, write_expr(w, expr->lhs));
    return with_operands(w, out, RR_F_ARGS, expr->list);
}

static RrNode *write_struct_literal(Writer *w, const Node *expr)
{
    RrNode *out = rr_set(typed_node(w, RR_STRUCT_LIT, expr), RR_F_TARGET,
                         rr_def(w->arena, find_typed(w->session, expr)->target));
    EACH (Node, value, expr->list) {
        RrNode *field = rr_set_text(rr_node(w->arena, RR_FIELD_INIT), RR_F_NAME, value->name.text);
        rr_push(w->arena, out, RR_F_FIELDS, rr_set(field, RR_F_VALUE, write_expr(w, value->lhs)));
    }
    return rr_set(out, RR_F_BASE, write_expr(w, expr->rhs));
}

static RrNode *write_field(Writer *w, const Node *expr, bool mutably)
{
    const Def *field = find_typed(w->session, expr)->target;
    RrNode *out = wrapped(w, field ? RR_FIELD : RR_TUPLE_FIELD, write_place(w, expr->lhs, mutably),
                          find_typed(w->session, expr)->type);
    if (!field)
        return rr_set_number(out, RR_F_INDEX, g_ascii_strtoll(expr->name.text, NULL, 10));
    RrNode *which =
        rr_set(rr_node(w->arena, RR_FIELD_REF), RR_F_OWNER, rr_def(w->arena, field->parent));
    return rr_set(out, RR_F_FIELD, rr_set_number(which, RR_F_INDEX, field->index));
}

static RrNode *with_sides(Writer *w, RrNode *out, const Node *expr)
{
    rr_set(out, RR_F_LHS, write_place(w, expr->lhs, expr->kind == N_ASSIGN));
    return rr_set(out, RR_F_RHS, write_expr(w, expr->rhs));
}

static RrNode *write_unadjusted(Writer *w, Node *expr, bool mutably)
{
    Type *type = find_typed(w->session, expr)->type;
    switch (expr->kind) {
    case N_LITERAL:
        return write_literal(w, expr, false);
    case N_NAME:
        return write_name(w, expr);
    case N_CALL:
        return find_typed(w->session, expr)->target ? write_operator(w, expr, false)
                                                    : write_call(w, expr);
    case N_METHOD_CALL:
        return write_call(w, expr);
    case N_STRUCT_LITERAL:
        return write_struct_literal(w, expr);
    case N_FIELD_ACCESS:
        return write_field(w, expr, mutably);
    case N_UNARY:
    case N_BINARY:
    case N_COMPOUND_ASSIGN:
    case N_INDEX:
    case N_DEREF:
        return write_operator(w, expr, mutably);
    case N_BORROW:
        return wrapped(w, RR_REF, write_place(w, expr->lhs, expr->flags & F_MUTABLE), type);
    case N_RAW_BORROW:
        return wrapped(w, RR_RAW_REF, write_place(w, expr->lhs, expr->flags & F_MUTABLE), type);
    case N_CAST:
        return wrapped(w, RR_CAST, write_expr(w, expr->lhs), type);
    case N_LOGICAL:
        return with_sides(w,
                          rr_set_text(typed_node(w, RR_BINARY_OP, expr), RR_F_OP,
                                      expr->name.text[0] == '&' ? "and" : "or"),
                          expr);
    case N_ASSIGN:
        return with_sides(w, rr_node(w->arena, RR_ASSIGN), expr);
    case N_TUPLE:
        return with_operands(w, typed_node(w, RR_TUPLE_LIT, expr), RR_F_ELEMENTS, expr->list);
    case N_ARRAY:
        return with_operands(w, typed_node(w, RR_ARRAY_LIT, expr), RR_F_ELEMENTS, expr->list);
    case N_REPEAT:
        return rr_set(typed_node(w, RR_REPEAT, expr), RR_F_VALUE, write_expr(w, expr->lhs));
    default:
        return write_flow(w, expr);
    }
}

static RrNode *write_adjusted(Writer *w, Node *expr, VfList adjustments, bool mutably)
{
    RrNode *out = write_unadjusted(w, expr, is_used_mutably(adjustments, mutably));
    return with_adjustments(w, located(w, out, expr), find_typed(w->session, expr)->type,
                            adjustments);
}

RrNode *write_place(Writer *w, Node *expr, bool mutably)
{
    expr = without_parentheses(expr);
    return write_adjusted(w, expr, find_typed(w->session, expr)->adjustments, mutably);
}

RrNode *write_borrowed(Writer *w, Node *expr, Type *type, bool mutably)
{
    expr = without_parentheses(expr);
    VfList adjustments = list_copy(find_typed(w->session, expr)->adjustments);
    Adjustment borrow = {ADJUST_BORROW,
                         type_around(w->session, TY_REF, mutably ? F_MUTABLE : 0, type)};
    vf_list_push(w->arena, &adjustments, &borrow);
    return write_adjusted(w, expr, adjustments, mutably);
}

RrNode *write_expr(Writer *w, Node *expr)
{
    return expr ? write_place(w, expr, false) : NULL;
}

RrNode *write_constant_body(Writer *w, Node *expr)
{
    if (find_typed(w->session, expr)->unsupported)
        return placeholder(w, find_typed(w->session, expr)->unsupported);
    return w->session->errors.len ? NULL : write_expr(w, expr);
}
