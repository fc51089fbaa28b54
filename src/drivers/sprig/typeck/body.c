/* Checks one body from start to finish. */
#include "library/library.h"
#include "typeck/common.h"

Type *record_type(Checker *c, Node *node, Type *type)
{
    typed(c->session, node)->type = type;
    push(c, &c->checked, node);
    return type;
}

Type *error_type(Checker *c)
{
    c->has_errors = true;
    return type_named(c->session, TY_ERROR, NULL);
}

Type *report(Checker *c, Span span, const char *message)
{
    if (c->in->lacks_bound)
        abandon(c->in, "bound that has an error");

    session_error(c->session, span, message);
    return error_type(c);
}

bool has_error(Checker *c, Type *type)
{
    return contains_kind(c->in, type, TY_ERROR);
}

/* Whether a type has `_` among the arguments of an item whose bounds say what a type is. */
static bool has_bounded_hole(Checker *c, Type *written)
{
    if (written->kind == TY_ALIAS || written->kind == TY_DYN)
        return contains_kind(c->in, written, TY_OMITTED);

    if (written->kind == TY_ADT && contains_kind(c->in, written, TY_OMITTED)) {
        VfList predicates = lower_predicates(c->program, written->def);
        EACH (Type, predicate, predicates)
            if (predicate->kind != TY_IMPLEMENTS || predicate->args.len > 1)
                return true;
    }

    EACH (Type, arg, written->args)
        if (has_bounded_hole(c, arg))
            return true;
    return false;
}

Type *body_type(Checker *c, Node *written)
{
    Type *type = lower_type(c->program, written);
    if (has_bounded_hole(c, type))
        c->has_bounded_hole = true;
    return instantiate(c->in, type, c->own_args);
}

const Def *standard_item(Checker *c, const char *path)
{
    const Def *item = library_item(c->session, path, NS_TYPE);
    if (!item)
        abandon(c->in, vf_arena_printf(c->session->arena, "`%s`", path));
    return item;
}

Type *standard_type(Checker *c, const char *path, Type *argument)
{
    Type *type = type_new(c->session, TY_ADT, standard_item(c, path), (VfList){0});
    if (argument)
        push(c, &type->args, argument);

    add_defaults(c->in, type->def, &type->args);
    return type;
}

Node *synthetic_expr(Checker *c, const Node *origin, Type *type)
{
    Node *node = node_new(c->session, N_SYNTHETIC, origin->span);
    set_node_owner(c->session, node, node_owner(c->session, origin));
    typed(c->session, node)->type = type;
    return node;
}

Type *resolve_with_obligations(Checker *c, Type *type)
{
    if (is_variable(shallow_resolve(type)))
        select_body_obligations(c);
    return shallow_resolve(type);
}

Type *structurally_resolve_at(Checker *c, Type *type, const Node *expr)
{
    type = resolve_with_obligations(c, type);
    if (type->kind != TY_VAR)
        return type;
    return report_unknown_type(c, type, expr ? expr->span : (Span){0});
}

Type *structurally_resolve(Checker *c, Type *type)
{
    return structurally_resolve_at(c, type, NULL);
}

static void check_parameter(Checker *c, Node *parameter)
{
    if (!parameter->type)
        abandon(c->in, "variadic function with a body");

    /* In edition 2015, a parameter of a trait's method may have no name. */
    if (!parameter->pat)
        parameter->pat = node_new(c->session, N_PAT_WILD, parameter->span);
    check_pattern(c, parameter->pat, body_type(c, parameter->type));
}

static void check_function(Checker *c, const Node *function)
{
    EACH (Node, parameter, function->list)
        check_parameter(c, parameter);

    c->is_async = function->flags & F_ASYNC;
    c->declared_result = revealed_result(c);
    bool is_sized = check_result_is_sized(c, c->declared_result);
    if (!is_sized)
        c->declared_result = error_type(c);
    c->result = coerce_many_new(c, expect_type(c->declared_result));

    check_returned(c, function->body);
    unify(c->in, c->declared_result, c->result.type);
}

/* Of a const or a static. */
static void check_initializer_of_item(Checker *c, const Node *item)
{
    Type *type = body_type(c, item->type);
    if (is_unsized(shallow_resolve(type)))
        type = error_type(c);
    check_coerced(c, item->body, type);
}

static void check_value_of_body(Checker *c, Node *body)
{
    if (c->constant) {
        check_coerced(c, body, instantiate(c->in, c->constant, c->own_args));
        return;
    }

    const Node *item = c->item->node;
    assume_predicates(c->in, c->item, c->own_args);
    if (item->kind == N_FN)
        check_function(c, item);
    else
        check_initializer_of_item(c, item);
}

/* From the last node to the first, so that a negation comes just before its operand. */
static void finish_literals(Checker *c)
{
    const Node *negation = NULL;
    for (guint i = c->checked.len; i > 0; i--) {
        const Node *node = c->checked.at[i - 1];
        if (node->kind == N_LITERAL)
            finish_literal(c, node, negation);

        /* Two negations cancel. */
        if (is_negation_expr(node) && !negation)
            negation = node;
        else
            negation = NULL;
    }
}

static void finish_casts(Checker *c)
{
    EACH (Node, node, c->checked)
        if (node->kind == N_CAST)
            finish_cast(c, node);
}

bool is_tainted(Checker *c)
{
    for (guint i = 0; i < c->checked.len && !c->has_errors; i++)
        c->has_errors = has_error(c, typed_of(c, c->checked.at[i])->type);
    return c->has_errors;
}

static void finish_closures(Checker *c)
{
    bool has_errors = c->closures.len > 0 && is_tainted(c);
    EACH (Node, closure, c->closures) {
        select_body_obligations(c);

        VfList uses = {0};
        if (!has_errors)
            uses = outer_uses(c, closure);
        infer_captures(c, closure, uses);
    }

    EACH (Node, node, c->checked)
        if (node->kind == N_CALL)
            finish_call(c, node);
}

/* The steps are in rustc's order. */
static void check_all(Checker *c, Node *body)
{
    c->body = body;
    number_closures(c, body);
    check_value_of_body(c, body);

    select_body_obligations(c);
    apply_fallback(c->in);
    wake_all(c->in);
    finish_casts(c);
    finish_closures(c);
    select_body_obligations(c);

    require_sized_values(c);

    /* rustc asks for no annotation in a body that has an error. */
    if (!is_tainted(c))
        require_all_decided(c);
    if (c->has_errors)
        give_up_on_variables(c);

    record_hidden_types(c);
    if (c->is_async)
        record_witness(c, c->item->node);

    finish_literals(c);
    if (is_tainted(c))
        return;

    /* Another crate's body has passed rustc's checks. */
    guint errors = c->session->errors.len;
    if (!is_external_node(c->session, body))
        c->program->providers->check_typed_body(c, body);
    typed(c->session, body)->is_sound = c->session->errors.len == errors;
}

/* abandon() comes back here. */
static void check_until_abandoned(Checker *c, Node *body)
{
    if (setjmp(c->in->abandoned) == 0)
        check_all(c, body);
}

const char *check_body(Program *program, const Def *item, Node *body)
{
    Infer in = {.program = program, .session = program->session};
    Checker c = {
        .in = &in,
        .session = program->session,
        .program = program,
        .item = item,
        .own_args = identity_args(program->session, item),
    };
    check_until_abandoned(&c, body);
    return in.unsupported;
}

const char *check_anonymous(Program *program, Node *body, Type *type)
{
    Infer in = {.program = program, .session = program->session};
    Checker c = {
        .in = &in,
        .session = program->session,
        .program = program,
        .item = node_owner(program->session, body),
        .constant = type,
    };
    check_until_abandoned(&c, body);
    return in.unsupported;
}
