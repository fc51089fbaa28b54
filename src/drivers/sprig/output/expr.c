/* Expressions. */
#include "output/writer.h"

RrNode *write_unary(Writer *w, RrKind kind, RrNode *operand, Type *type)
{
    RrNode *out = write_typed(w, kind, type);
    rr_set(out, RR_F_EXPR, operand);
    if (rr_has(out, RR_F_MUTABLE))
        rr_set_number(out, RR_F_MUTABLE, shallow_resolve(type)->flags & F_MUTABLE);
    return out;
}

void push_exprs(Writer *w, RrNode *out, RrField field, VfList exprs)
{
    EACH (Node, expr, exprs)
        rr_push(w->arena, out, field, write_expr(w, expr));
}

static const char *literal_kind(const Token *token)
{
    static const char *const kinds[] = {
        [TOKEN_IDENT] = "bool",  [TOKEN_INT] = "int", [TOKEN_BYTE] = "int",
        [TOKEN_CHAR] = "char",   [TOKEN_STR] = "str", [TOKEN_BYTE_STR] = "byte_str",
        [TOKEN_C_STR] = "c_str",
    };

    if (literal_is_float(token))
        return "float";
    return kinds[token->kind];
}

RrNode *write_literal(Writer *w, const Node *literal, const char *sign)
{
    size_t length;
    const char *value = literal_value(w->session, literal->token, &length);
    if (*sign) {
        value = vf_arena_printf(w->arena, "%s%s", sign, value);
        length = strlen(value);
    }

    const char *kind = literal_kind(literal->token);
    RrNode *out = rr_node(w->arena, RR_LITERAL);
    rr_set_text(out, RR_F_KIND, kind);
    rr_set_bytes(out, RR_F_VALUE, value, length);
    if (vf_is_one_of(kind, "int float"))
        set_type(w, out, node_type(w, literal));
    return out;
}

static RrNode *write_name(Writer *w, const Node *expr)
{
    const Typed *name = find_typed(w->session, expr);
    const Def *def = name->target;
    if (def->kind == DEF_LOCAL)
        return rr_set_local(rr_node(w->arena, RR_LOCAL), def->name, def);

    if (def->kind == DEF_ITEM) {
        RrNode *path = write_typed(w, RR_PATH, name->type);
        set_target(w, path, def, name->args);
        return path;
    }

    RrNode *parameter = write_typed(w, RR_CONST_ARG, name->type);
    rr_set_text(parameter, RR_F_NAME, def->name);
    rr_set_number(parameter, RR_F_INDEX, def->index);
    return parameter;
}

/* Whether the callee is the name of a function or a constructor, and not a value that holds one. */
static bool names_function(const Writer *w, const Node *callee)
{
    if (callee->kind != N_NAME)
        return false;

    const Def *target = find_typed(w->session, callee)->target;
    if (!target || target->kind != DEF_ITEM)
        return false;
    return !def_is(target, N_CONST) && !def_is(target, N_STATIC);
}

static RrNode *write_call(Writer *w, Node *call)
{
    if (find_typed(w->session, call)->target)
        return write_overloaded_call(w, call);

    RrNode *out;
    Node *callee = without_parentheses(call->callee);
    if (names_function(w, callee)) {
        const Typed *function = find_typed(w->session, callee);
        out = write_typed(w, RR_CALL, node_type(w, call));
        set_target(w, out, function->target, function->args);
    } else {
        out = write_typed(w, RR_CALL_VALUE, node_type(w, call));
        rr_set(out, RR_F_CALLEE, write_expr(w, callee));
    }

    push_exprs(w, out, RR_F_ARGS, call->list);
    return out;
}

static RrNode *write_method_call(Writer *w, Node *call)
{
    const Typed *method = find_typed(w->session, call);
    RrNode *out = write_typed(w, RR_CALL, method->type);
    set_target(w, out, method->target, method->args);

    rr_push(w->arena, out, RR_F_ARGS, write_expr(w, call->receiver));
    push_exprs(w, out, RR_F_ARGS, call->list);
    return out;
}

static RrNode *write_struct_literal(Writer *w, const Node *expr)
{
    RrNode *out = write_typed(w, RR_STRUCT_LIT, node_type(w, expr));
    set_def(w, out, RR_F_TARGET, find_typed(w->session, expr)->target);

    EACH (Node, value, expr->list) {
        RrNode *field = rr_node(w->arena, RR_FIELD_INIT);
        rr_set_text(field, RR_F_NAME, value->name.text);
        rr_set(field, RR_F_VALUE, write_expr(w, value->operand));
        rr_push(w->arena, out, RR_F_FIELDS, field);
    }

    rr_set(out, RR_F_BASE, write_expr(w, expr->base));
    return out;
}

RrNode *write_field(Writer *w, RrNode *base, const Def *owner, guint index, Type *type)
{
    if (!owner)
        return rr_set_number(write_unary(w, RR_TUPLE_FIELD, base, type), RR_F_INDEX, index);

    RrNode *field = rr_node(w->arena, RR_FIELD_REF);
    set_def(w, field, RR_F_OWNER, owner);
    rr_set_number(field, RR_F_INDEX, index);
    return rr_set(write_unary(w, RR_FIELD, base, type), RR_F_FIELD, field);
}

static RrNode *write_field_access(Writer *w, const Node *expr, Access access)
{
    RrNode *base = write_place(w, expr->operand, access);
    const Def *field = find_typed(w->session, expr)->target;
    if (field)
        return write_field(w, base, field->parent, field->index, node_type(w, expr));

    guint position = g_ascii_strtoull(expr->name.text, NULL, 10);
    return write_field(w, base, NULL, position, node_type(w, expr));
}

static RrNode *write_borrow(Writer *w, RrKind kind, const Node *expr)
{
    RrNode *place = write_place(w, expr->operand, access_of(expr->flags));
    return write_unary(w, kind, place, node_type(w, expr));
}

static RrNode *write_logical(Writer *w, const Node *expr)
{
    RrNode *out = write_typed(w, RR_BINARY_OP, node_type(w, expr));
    rr_set_text(out, RR_F_OP, same_text(expr->name.text, "&&") ? "and" : "or");
    rr_set(out, RR_F_LHS, write_expr(w, expr->lhs));
    rr_set(out, RR_F_RHS, write_expr(w, expr->rhs));
    return out;
}

static RrNode *write_assignment(Writer *w, const Node *expr)
{
    RrNode *out = rr_node(w->arena, RR_ASSIGN);
    rr_set(out, RR_F_LHS, write_place(w, expr->lhs, ACCESS_MUTABLE));
    rr_set(out, RR_F_RHS, write_expr(w, expr->rhs));
    return out;
}

static RrNode *write_elements(Writer *w, RrKind kind, const Node *expr)
{
    RrNode *out = write_typed(w, kind, node_type(w, expr));
    push_exprs(w, out, RR_F_ELEMENTS, expr->list);
    return out;
}

static RrNode *write_repeat(Writer *w, const Node *expr)
{
    RrNode *out = write_typed(w, RR_REPEAT, node_type(w, expr));
    rr_set(out, RR_F_VALUE, write_expr(w, expr->operand));
    return out;
}

static RrNode *write_unadjusted(Writer *w, Node *expr, Access access)
{
    switch (expr->kind) {
    case N_LITERAL:
        return write_literal(w, expr, "");
    case N_NAME:
        return write_name(w, expr);
    case N_CALL:
        return write_call(w, expr);
    case N_METHOD_CALL:
        return write_method_call(w, expr);
    case N_STRUCT_LITERAL:
        return write_struct_literal(w, expr);
    case N_FIELD_ACCESS:
        return write_field_access(w, expr, access);
    case N_INDEX:
        return write_index(w, expr, access);
    case N_DEREF:
        return write_deref(w, expr, access);
    case N_UNARY:
    case N_BINARY:
    case N_COMPOUND_ASSIGN:
        return write_operator(w, expr);
    case N_BORROW:
        return write_borrow(w, RR_REF, expr);
    case N_RAW_BORROW:
        return write_borrow(w, RR_RAW_REF, expr);
    case N_CAST:
        return write_unary(w, RR_CAST, write_expr(w, expr->operand), node_type(w, expr));
    case N_LOGICAL:
        return write_logical(w, expr);
    case N_ASSIGN:
        return write_assignment(w, expr);
    case N_TUPLE:
        return write_elements(w, RR_TUPLE_LIT, expr);
    case N_ARRAY:
        return write_elements(w, RR_ARRAY_LIT, expr);
    case N_REPEAT:
        return write_repeat(w, expr);
    default:
        return write_flow(w, expr);
    }
}

static RrNode *write_adjusted(Writer *w, Node *expr, VfList adjustments, Access access)
{
    RrNode *out = write_unadjusted(w, expr, access_before(adjustments, access));
    set_span(w, out, expr);
    return write_adjustments(w, out, node_type(w, expr), adjustments);
}

RrNode *write_place(Writer *w, Node *expr, Access access)
{
    expr = without_parentheses(expr);
    return write_adjusted(w, expr, find_typed(w->session, expr)->adjustments, access);
}

RrNode *write_borrowed(Writer *w, Node *expr, Type *type, Access access)
{
    expr = without_parentheses(expr);

    Adjustment borrow = {.kind = ADJUST_BORROW, .type = reference_to(w, type, access)};
    VfList adjustments = list_copy(find_typed(w->session, expr)->adjustments);
    vf_list_push(w->arena, &adjustments, &borrow);
    return write_adjusted(w, expr, adjustments, access);
}

RrNode *write_expr(Writer *w, Node *expr)
{
    if (!expr)
        return NULL;
    return write_place(w, expr, ACCESS_SHARED);
}

RrNode *write_constant_body(Writer *w, Node *expr)
{
    const char *unsupported = typed(w->session, expr)->unsupported;
    if (unsupported)
        return placeholder(w, unsupported);

    if (w->session->errors.len)
        return NULL;
    return write_expr(w, expr);
}
