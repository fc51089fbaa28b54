/* Checks one body from start to finish. */
#include "library/library.h"
#include "typeck/bodies.h"

Type *record_type(Checker *c, Node *node, Type *type)
{
    typed(c->session, node)->type = type;
    vf_list_push(c->session->arena, &c->checked, node);
    return type;
}

Type *error_type(Checker *c)
{
    c->has_errors = true;
    return type_named(c->session, TY_ERROR, NULL);
}

Type *report(Checker *c, Span span, const char *message)
{
    session_error(c->session, span, message);
    return error_type(c);
}

bool has_error(Checker *c, Type *type)
{
    return contains_kind(c->in, type, TY_ERROR);
}

Type *body_type(Checker *c, Node *written)
{
    return instantiate(c->in, lower_type(c->program, written), c->own_args);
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
        vf_list_push(c->session->arena, &type->args, argument);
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

Type *structurally_resolve(Checker *c, Type *type)
{
    type = resolve_with_obligations(c, type);
    if (type->kind == TY_VAR)
        abandon(c->in, "type that needs an annotation");
    return type;
}

static Type *declared_type(Checker *c, Node *written)
{
    if (contains_kind(c->in, lower_type(c->program, written), TY_OMITTED))
        abandon(c->in, "`_` in a signature");
    Type *type = body_type(c, written);
    if (is_unsized(shallow_resolve(type)))
        abandon(c->in, "value of an unsized type");
    return type;
}

static void check_function(Checker *c, const Node *function)
{
    EACH (Node, parameter, function->list) {
        if (!parameter->type)
            abandon(c->in, "variadic function with a body");
        if (!parameter->pat)
            parameter->pat = node_new(c->session, N_PAT_WILD, parameter->span);
        check_pattern(c, parameter->pat, declared_type(c, parameter->type));
    }
    c->is_async = function->flags & F_ASYNC;
    c->declared_result = revealed_result(c);
    c->result = coerce_many_new(c, (Expected){c->declared_result});
    check_returned(c, function->body);
    unify(c->in, c->declared_result, c->result.type);
}

static void require_decided(Checker *c, Type *type)
{
    if (contains_kind(c->in, type, TY_VAR))
        abandon(c->in, "type that needs an annotation");
}

/* Walking every type here also bounds what the output has to print. */
static void require_all_decided(Checker *c)
{
    if (select_body_obligations(c) != HOLDS)
        abandon(c->in, "bound that needs an annotation");
    EACH (Node, node, c->checked) {
        require_decided(c, find_typed(c->session, node)->type);
        EACH (Type, arg, find_typed(c->session, node)->args)
            require_decided(c, arg);
        EACH (Adjustment, adjustment, find_typed(c->session, node)->adjustments)
            require_decided(c, adjustment->type);
    }
}

static bool is_negation(const Node *node)
{
    return node->kind == N_UNARY && same_text(node->name.text, "-");
}

/* From the last node to the first, so that a negation comes just before its operand. */
static void finish_numbers(Checker *c)
{
    const Node *negation = NULL;
    for (guint i = c->checked.len; i--;) {
        const Node *node = c->checked.at[i];
        if (node->kind == N_LITERAL)
            finish_literal(c, node, negation);
        negation = is_negation(node) && !negation ? node : NULL;
    }
}

static bool is_tainted(Checker *c)
{
    EACH (Node, node, c->checked)
        if (has_error(c, find_typed(c->session, node)->type))
            return true;
    return c->has_errors;
}

static void finish_closures(Checker *c)
{
    bool has_errors = c->closures.len && is_tainted(c);
    EACH (Node, closure, c->closures) {
        select_body_obligations(c);
        infer_captures(c, closure, has_errors ? (VfList){0} : outer_uses(c, closure));
    }
    EACH (Node, node, c->checked)
        if (node->kind == N_CALL)
            finish_call(c, node);
}

static void check_all(Checker *c, Node *body)
{
    const Node *item = c->item->node;

    guint closures = 0;
    number_closures(c, body, &closures);
    if (!c->constant)
        assume_predicates(c->in, c->item, c->own_args);
    if (c->constant)
        check_coerced(c, body, instantiate(c->in, c->constant, c->own_args));
    else if (item->kind == N_FN)
        check_function(c, item);
    else
        check_coerced(c, body, declared_type(c, item->type));
    select_body_obligations(c);
    apply_fallback(c->in);
    EACH (Node, node, c->checked)
        if (node->kind == N_CAST)
            finish_cast(c, node);
    finish_closures(c);
    select_body_obligations(c);
    /* rustc asks for no annotation in a body that has an error. */
    if (is_tainted(c)) {
        give_up_on_variables(c);
    } else {
        require_all_decided(c);
        require_sized_values(c);
    }
    finish_numbers(c);
    if (!is_tainted(c))
        c->program->providers->check_typed_body(c, body);
}

static void run(Checker *c, Node *body)
{
    if (!setjmp(c->in->abandoned))
        check_all(c, body);
}

const char *check_body(Program *program, const Def *item, Node *body)
{
    Session *session = program->session;
    Infer in = {program, session};
    Checker c = {&in, session, program, item, identity_args(session, item)};
    run(&c, body);
    return in.unsupported;
}

const char *check_anonymous(Program *program, Node *body, Type *type)
{
    Infer in = {program, program->session};
    Checker c = {&in, program->session, program, node_owner(program->session, body),
                 .constant = type};
    run(&c, body);
    return in.unsupported;
}
