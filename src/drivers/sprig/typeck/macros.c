/* The standard macros, which the model shows as calls. Each is checked as its expansion would be,
 * as far as its operands can tell. */
#include "typeck/common.h"

static Node *operand_at(const Node *macro, guint index)
{
    return macro->list.at[index];
}

/* The operand at `index`, if there is one. */
static void check_message(Checker *c, Node *macro, guint index)
{
    if (index >= macro->list.len)
        return;

    Node *message = operand_at(macro, index);
    if (message->kind == N_FORMAT_ARGS || same_text(macro->name.text, "unreachable"))
        check_expr(c, message, ANY_TYPE);
    else
        check_coerced(c, message, next_ty_var(c));
}

static Type *check_print(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    check_message(c, macro, 0);
    return type_unit(c->session);
}

static Type *check_format(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    check_message(c, macro, 0);
    return standard_type(c, "alloc::string::String", NULL);
}

static Type *check_panic(Checker *c, Node *macro, Expected expected)
{
    check_message(c, macro, 0);
    if (!(macro->flags & F_PAYLOAD))
        return never_type(c);

    /* This form expands to a block, which takes the type that is expected. */
    CoerceMany block = coerce_many_new(c, expected);
    coerce_branch(c, &block, synthetic_expr(c, macro, never_type(c)), macro->span);
    c->diverges = true;
    return coerce_many_complete(c, &block);
}

/* An operator or a field access that only the expansion has. */
static Node *hidden_operation(Checker *c, NodeKind kind, const char *name, const Node *origin)
{
    Node *node = node_new(c->session, kind, origin->span);
    node->name = (Ident){.text = intern(c->session, name), .span = origin->span};
    set_node_owner(c->session, node, node_owner(c->session, origin));
    return node;
}

/* The message is on a branch of its own, and so is all of a `debug_` form. */
static Type *finish_assertion(Checker *c, Node *macro, guint message_index)
{
    bool diverges = c->diverges && !g_str_has_prefix(macro->name.text, "debug_");
    check_message(c, macro, message_index);
    c->diverges = diverges;
    return type_unit(c->session);
}

static Type *check_assert(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Node *negation = hidden_operation(c, N_UNARY, "!", macro);
    negation->operand = operand_at(macro, 0);
    check_exactly(c, negation, bool_type(c));
    return finish_assertion(c, macro, /*message_index=*/1);
}

static Type *check_comparison(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *left = check_expr(c, operand_at(macro, 0), ANY_TYPE);
    Type *right = check_expr(c, operand_at(macro, 1), ANY_TYPE);

    Node *comparison = hidden_operation(c, N_BINARY, "==", macro);
    comparison->lhs = synthetic_expr(c, macro, left);
    comparison->rhs = synthetic_expr(c, operand_at(macro, 1), right);
    check_expr(c, comparison, ANY_TYPE);

    require_standard_trait(c, "core::fmt::Debug", left);
    require_standard_trait(c, "core::fmt::Debug", right);
    return finish_assertion(c, macro, /*message_index=*/2);
}

static Type *check_vec(Checker *c, Node *macro, Expected expected)
{
    Type *element = next_ty_var(c);
    Type *vector = standard_type(c, "alloc::vec::Vec", element);
    Type *wanted = guided_by(c, element, vector, expected);

    if (macro->flags & F_REPEAT) {
        unify(c->in, element, check_coerced(c, operand_at(macro, 0), wanted));
        check_coerced(c, operand_at(macro, 1), usize_type(c));
        require_standard_trait(c, "core::clone::Clone", element);
    } else if (macro->list.len > 0) {
        unify(c->in, element, check_elements(c, macro->list, wanted));
    }
    return vector;
}

VfList arms_of_matches(const Node *macro)
{
    return (VfList){.at = macro->list.at + 1, .len = 1, .capacity = 1};
}

static Type *check_matches(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    check_scrutinee(c, operand_at(macro, 0), arms_of_matches(macro));

    const Node *arm = operand_at(macro, 1);
    bool scrutinee_diverges = c->diverges;
    if (arm->guard)
        check_exactly(c, arm->guard, bool_type(c));
    c->diverges = scrutinee_diverges;
    return bool_type(c);
}

static Type *check_dbg(Checker *c, Node *macro, Expected expected)
{
    Type *tuple = type_unit(c->session);
    EACH (Node, value, macro->list) {
        Type *type = check_exactly(c, value, next_ty_var(c));
        require_standard_trait(c, "core::fmt::Debug", type);
        push(c, &tuple->args, type);
    }

    Type *result = tuple->args.len == 1 ? type_arg(tuple, 0) : tuple;
    return as_branch(c, macro, result, expected);
}

static Type *result_of(Checker *c, Type *value, Type *error)
{
    Type *result = type_pair(c->session, TY_ADT, value, error);
    result->def = standard_item(c, "core::result::Result");
    return result;
}

static void return_early(Checker *c, const Node *macro, Type *type)
{
    if (!c->declared_result)
        abandon(c->in, "return outside a function");
    coerce_branch(c, &c->result, synthetic_expr(c, macro, type), macro->span);
}

/* The expansion matches the only operand against patterns of this type. */
static void check_matched(Checker *c, const Node *macro, Type *type)
{
    Type *operand = check_exactly(c, operand_at(macro, 0), next_ty_var(c));
    if (!unify(c->in, operand, type))
        abandon(c->in, "macro operand of the wrong type");
}

static Type *check_try_macro(Checker *c, Node *macro, Expected expected)
{
    Type *value = next_ty_var(c);
    Type *error = next_ty_var(c);
    Type *conversion = type_pair(c->session, TY_IMPLEMENTS, next_ty_var(c), error);
    conversion->def = standard_item(c, "core::convert::From");

    check_matched(c, macro, result_of(c, value, error));
    return_early(c, macro, result_of(c, next_ty_var(c), type_arg(conversion, 0)));
    require(c->in, conversion);
    return as_branch(c, macro, value, expected);
}

static Type *check_ready(Checker *c, Node *macro, Expected expected)
{
    Type *value = next_ty_var(c);
    check_matched(c, macro, standard_type(c, "core::task::Poll", value));
    return_early(c, macro, standard_type(c, "core::task::Poll", next_ty_var(c)));
    return as_branch(c, macro, value, expected);
}

static Type *check_pin(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *value = check_coerced(c, operand_at(macro, 0), next_ty_var(c));
    return standard_type(c, "core::pin::Pin", reference_to(c, F_MUTABLE, value));
}

static Type *check_offset_of(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *type = body_type(c, macro->type);
    EACH (Node, field, macro->list) {
        Node *access = hidden_operation(c, N_FIELD_ACCESS, field->name.text, field);
        access->operand = synthetic_expr(c, field, type);
        type = check_expr(c, access, ANY_TYPE);

        if (typed_of(c, access->operand)->adjustments.len > 0)
            abandon(c->in, "offset of a field behind a pointer");
    }
    return usize_type(c);
}

static Type *check_feature_detected(Checker *c, G_GNUC_UNUSED Node *macro,
                                    G_GNUC_UNUSED Expected expected)
{
    return bool_type(c);
}

/* The body of a const whose type is the key's. */
static Type *check_thread_local(Checker *c, Node *macro, Expected expected)
{
    const Type *key = shallow_resolve(expected.type);
    check_coerced(c, operand_at(macro, 0), type_arg(key, 0));
    return expected.type;
}

static const struct {
    const char *names;
    Check *check;
} MACROS[] = {
    {.names = "assert_eq assert_ne debug_assert_eq debug_assert_ne", .check = check_comparison},
    {.names = "print println eprint eprintln", .check = check_print},
    {.names = "format", .check = check_format},
    {.names = "assert debug_assert", .check = check_assert},
    {.names = "panic unreachable todo unimplemented", .check = check_panic},
    {.names = "vec", .check = check_vec},
    {.names = "matches", .check = check_matches},
    {.names = "dbg", .check = check_dbg},
    {.names = "try", .check = check_try_macro},
    {.names = "ready", .check = check_ready},
    {.names = "pin", .check = check_pin},
    {.names = "offset_of", .check = check_offset_of},
    {.names = "is_x86_feature_detected", .check = check_feature_detected},
    {.names = "thread_local", .check = check_thread_local},
};

Type *check_macro(Checker *c, Node *expr, Expected expected)
{
    for (size_t i = 0; i < G_N_ELEMENTS(MACROS); i++)
        if (vf_is_one_of(expr->name.text, MACROS[i].names))
            return MACROS[i].check(c, expr, expected);
    abandon(c->in, node_describe(expr));
}
