/* The standard macros. Each is checked as its expansion would be, as far as its operands can tell.
 */
#include "typeck/bodies.h"

static Node *operand(const Node *macro, guint index)
{
    return macro->list.at[index];
}

static void require_trait(Checker *c, const char *path, Type *self)
{
    Type *predicate = type_new(c->session, TY_IMPLEMENTS, standard_item(c, path), (VfList){0});
    vf_list_push(c->session->arena, &predicate->args, self);
    require(c->in, predicate);
}

Type *check_format_args(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    EACH (Node, argument, expr->list)
        check_expr(c, argument, ANY_TYPE);
    EACH (Node, piece, expr->generics->list) {
        if (piece->kind == N_FORMAT_TEXT)
            continue;
        Type *type = adjusted_type(c->session, operand(expr, piece->argument_index));
        Node *argument = operand(expr, piece->argument_index);
        /* A variable that the string captures is blamed with its braces. */
        bool is_captured = argument->kind == N_NAME && argument->flags & F_CAPTURED;
        Cause *outer = blame_on(c, !is_captured ? argument : piece->span.hi ? piece : NULL, NULL);
        if (piece->kind == N_FORMAT_HOLE)
            require_trait(c, vf_arena_printf(c->session->arena, "core::fmt::%s", piece->name.text),
                          type);
        else if (!try_coerce(
                     c, synthetic_expr(c, expr, type_around(c->session, TY_REF, 0, type)),
                     type_around(c->session, TY_REF, 0, type_primitive(c->session, "usize"))))
            abandon(c->in, "width or precision that is no usize");
        c->in->origin.cause = outer;
    }
    return standard_type(c, "core::fmt::Arguments", NULL);
}

/* The operand at `index`, if there is one. */
static void check_message(Checker *c, Node *macro, guint index)
{
    if (index >= macro->list.len)
        return;
    Node *message = operand(macro, index);
    if (message->kind == N_FORMAT_ARGS || same_text(macro->name.text, "unreachable"))
        check_expr(c, message, ANY_TYPE);
    else
        check_coerced(c, message, next_var(c->in, TY_VAR));
}

static Type *check_print(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    check_message(c, macro, 0);
    return same_text(macro->name.text, "format") ? standard_type(c, "alloc::string::String", NULL)
                                                 : type_unit(c->session);
}

/* One that is a block takes the type that is expected. */
static Type *check_panic(Checker *c, Node *macro, Expected expected)
{
    Type *never = type_primitive(c->session, "!");
    check_message(c, macro, 0);
    if (!(macro->flags & F_PAYLOAD))
        return never;
    CoerceMany merge = coerce_many_new(c, expected);
    coerce_branch(c, &merge, synthetic_expr(c, macro, never), macro->span);
    c->diverges = true;
    return coerce_many_complete(c, &merge);
}

static Node *operation(Checker *c, NodeKind kind, const char *sign, const Node *macro)
{
    Node *node = node_new(c->session, kind, macro->span);
    node->name = (Ident){intern(c->session, sign), macro->span};
    set_node_owner(c->session, node, node_owner(c->session, macro));
    return node;
}

/* The message is on a branch of its own, and so is all of a `debug_` form. */
static Type *finish_assertion(Checker *c, Node *macro, guint message)
{
    bool diverges = c->diverges && !g_str_has_prefix(macro->name.text, "debug_");
    check_message(c, macro, message);
    c->diverges = diverges;
    return type_unit(c->session);
}

static Type *check_assert(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Node *negation = operation(c, N_UNARY, "!", macro);
    negation->lhs = operand(macro, 0);
    check_exactly(c, negation, type_primitive(c->session, "bool"));
    return finish_assertion(c, macro, 1);
}

static Type *check_comparison(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *left = check_expr(c, operand(macro, 0), ANY_TYPE);
    Type *right = check_expr(c, operand(macro, 1), ANY_TYPE);
    Node *comparison = operation(c, N_BINARY, "==", macro);
    comparison->lhs = synthetic_expr(c, macro, left);
    comparison->rhs = synthetic_expr(c, operand(macro, 1), right);
    check_expr(c, comparison, ANY_TYPE);
    require_trait(c, "core::fmt::Debug", left);
    require_trait(c, "core::fmt::Debug", right);
    return finish_assertion(c, macro, 2);
}

static Type *check_vec(Checker *c, Node *macro, Expected expected)
{
    Type *element = next_var(c->in, TY_VAR), *vector = standard_type(c, "alloc::vec::Vec", element);
    Type *wanted = guided_by(c, element, vector, expected);
    if (macro->flags & F_REPEAT) {
        unify(c->in, element, check_coerced(c, operand(macro, 0), wanted));
        check_coerced(c, operand(macro, 1), type_primitive(c->session, "usize"));
        require_trait(c, "core::clone::Clone", element);
    } else if (macro->list.len) {
        unify(c->in, element, check_elements(c, macro->list, wanted));
    }
    return vector;
}

static Type *check_matches(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *boolean = type_primitive(c->session, "bool");
    check_scrutinee(c, operand(macro, 0), (VfList){macro->list.at + 1, 1, 1});
    bool diverges = c->diverges;
    if (operand(macro, 1)->lhs)
        check_exactly(c, operand(macro, 1)->lhs, boolean);
    c->diverges = diverges;
    return boolean;
}

static Type *check_dbg(Checker *c, Node *macro, Expected expected)
{
    Type *tuple = type_unit(c->session);
    EACH (Node, value, macro->list) {
        Type *type = check_exactly(c, value, next_var(c->in, TY_VAR));
        require_trait(c, "core::fmt::Debug", type);
        vf_list_push(c->session->arena, &tuple->args, type);
    }
    return as_branch(c, macro, tuple->args.len == 1 ? type_arg(tuple, 0) : tuple, expected);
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

static void check_matched(Checker *c, const Node *macro, Type *type)
{
    if (!unify(c->in, check_exactly(c, operand(macro, 0), next_var(c->in, TY_VAR)), type))
        abandon(c->in, "macro operand of the wrong type");
}

static Type *check_try_macro(Checker *c, Node *macro, Expected expected)
{
    Type *value = next_var(c->in, TY_VAR), *error = next_var(c->in, TY_VAR);
    Type *from = type_pair(c->session, TY_IMPLEMENTS, next_var(c->in, TY_VAR), error);
    from->def = standard_item(c, "core::convert::From");
    check_matched(c, macro, result_of(c, value, error));
    return_early(c, macro, result_of(c, next_var(c->in, TY_VAR), type_arg(from, 0)));
    require(c->in, from);
    return as_branch(c, macro, value, expected);
}

static Type *check_ready(Checker *c, Node *macro, Expected expected)
{
    Type *value = next_var(c->in, TY_VAR);
    check_matched(c, macro, standard_type(c, "core::task::Poll", value));
    return_early(c, macro, standard_type(c, "core::task::Poll", next_var(c->in, TY_VAR)));
    return as_branch(c, macro, value, expected);
}

static Type *check_pin(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *value = check_coerced(c, operand(macro, 0), next_var(c->in, TY_VAR));
    return standard_type(c, "core::pin::Pin", type_around(c->session, TY_REF, F_MUTABLE, value));
}

static Type *check_offset_of(Checker *c, Node *macro, G_GNUC_UNUSED Expected expected)
{
    Type *type = body_type(c, macro->type);
    EACH (Node, field, macro->list) {
        Node *access = operation(c, N_FIELD_ACCESS, field->name.text, field);
        access->lhs = synthetic_expr(c, field, type);
        type = check_expr(c, access, ANY_TYPE);
        if (find_typed(c->session, access->lhs)->adjustments.len)
            abandon(c->in, "offset of a field behind a pointer");
    }
    return type_primitive(c->session, "usize");
}

/* The body of a const whose type is the key's. */
static Type *check_thread_local(Checker *c, Node *macro, Expected expected)
{
    check_coerced(c, operand(macro, 0), type_arg(shallow_resolve(expected.type), 0));
    return expected.type;
}

static const struct {
    const char *names;
    Check *check;
} macros[] = {
    {"assert_eq assert_ne debug_assert_eq debug_assert_ne", check_comparison},
    {"print println eprint eprintln format", check_print},
    {"assert debug_assert", check_assert},
    {"panic unreachable todo unimplemented", check_panic},
    {"vec", check_vec},
    {"matches", check_matches},
    {"dbg", check_dbg},
    {"try", check_try_macro},
    {"ready", check_ready},
    {"pin", check_pin},
    {"offset_of", check_offset_of},
    {"thread_local", check_thread_local},
};

Type *check_macro(Checker *c, Node *expr, Expected expected)
{
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++)
        if (vf_is_one_of(expr->name.text, macros[i].names))
            return macros[i].check(c, expr, expected);
    abandon(c->in, node_describe(expr));
}
