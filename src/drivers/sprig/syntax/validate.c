/* Walks the crate, and validates its generics, types and expressions. */
#include "syntax/validate.h"

/* What the nodes around one allow. */
typedef struct {
    const Node *parent;
    bool allows_let;    /* a condition, or an operand of `&&` in one */
    bool in_condition;  /* anywhere among a condition's operators and parentheses */
    bool in_guard;      /* the condition is that of a match arm */
    bool in_impl_trait; /* directly in the bounds of an `impl Trait` */
} Context;

void reject_item(Session *session, Node *item, Span span, const char *message)
{
    session_sure_error(session, span, message);
    item->flags |= F_REPORTED;
}

void gate_item(Session *session, Node *item, Span span, const char *message)
{
    session_gate_error(session, span, message);
    item->flags |= F_REPORTED;
}

Span list_span(VfList nodes)
{
    const Node *first = nodes.at[0];
    const Node *last = nodes.at[nodes.len - 1];
    return span_join(first->span, last->span);
}

/* Takes out the predicates `A = B`. */
static void validate_generics(Session *session, Node *generics)
{
    VfList kept = {0};
    EACH (Node, element, generics->list) {
        if (element->kind == N_UNSTABLE)
            session_sure_error(session, element->span, element->name.text);
        else
            vf_list_push(session->arena, &kept, element);
    }
    generics->list = kept;
}

static void validate_binder(Session *session, Node *binder)
{
    if (!binder)
        return;

    EACH (Node, parameter, binder->list) {
        if (parameter->kind != N_LIFETIME_PARAM)
            gate_item(session, binder, parameter->name.span, "only lifetimes can be bound here");
        EACH (Node, bound, parameter->list)
            session_sure_error(session, bound->span, "a binder can't have bounds");
    }
}

static void validate_arguments(Session *session, Node *arguments)
{
    bool follows_constraint = false;
    EACH (Node, argument, arguments->list) {
        if (argument->kind == N_CONSTRAINT)
            follows_constraint = true;
        else if (follows_constraint)
            reject_item(session, arguments, argument->span, "arguments come before constraints");
    }
}

static void validate_impl_trait(Session *session, Node *type, Context context)
{
    if (context.in_impl_trait)
        reject_item(session, type, type->span, "`impl Trait` can't be nested");

    EACH (Node, bound, type->list)
        if (bound->kind == N_BOUND)
            return;
    reject_item(session, type, type->span, "`impl` needs at least one trait");
}

static bool is_return_type(const Node *type, const Node *parent)
{
    if (parent->type != type)
        return false;
    return parent->kind == N_FN || parent->kind == N_TYPE_FN || parent->kind == N_CLOSURE;
}

static bool is_valid_number(const Token *token)
{
    Uint128 value;
    return token->kind != TOKEN_INT || literal_is_float(token) || literal_integer(token, &value);
}

static void validate_literal(Session *session, Node *literal, Context context)
{
    const Token *token = literal->token;
    if (token->kind != TOKEN_BAD_LITERAL) {
        if (token->suffix && vf_is_one_of(token->suffix, "f16 f128"))
            return;
        if (literal_has_valid_suffix(token) && is_valid_number(token))
            return;
        session_sure_error(session, token->span, "literal with a bad suffix, or too large");
    }

    /* Patterns read their literals' tokens. */
    NodeKind parent = context.parent->kind;
    if (parent != N_PAT_LITERAL && parent != N_PAT_RANGE && parent != N_UNARY)
        node_reset(literal, N_ERROR);
}

static void validate_let(Session *session, Node *let, Context context)
{
    if (context.allows_let) {
        bool is_chained = context.parent->kind == N_LOGICAL;
        if (is_chained && session->edition < 2024 && !let->span.mark && !context.in_guard)
            session_sure_error(session, let->span, "chains of `let` need edition 2024");
        return;
    }

    if (context.in_condition) {
        session_give_up(session, "`let` among other operators");
        return;
    }

    Span keyword = let->span;
    keyword.hi = keyword.lo + strlen("let");
    reject_item(session, let, keyword, "`let` is not an expression");
    node_reset(let, N_ERROR);
    session->lost_syntax = true;
}

/* Puts what stands in for it in its place. */
static void replace_unstable(Session *session, Node *node)
{
    gate_item(session, node, node->span, node->name.text);
    session->lost_syntax = true;
    if (node->pat)
        *node = *node->pat;
    else
        *node = *node->operand;
}

static void validate_node(Session *session, Node *node, Context context)
{
    switch (node->kind) {
    case N_GENERICS:
        validate_generics(session, node);
        break;
    case N_PREDICATE:
    case N_BOUND:
        validate_binder(session, node->generics);
        break;
    case N_ARGUMENTS:
        validate_arguments(session, node);
        break;
    case N_TYPE_FN:
        validate_binder(session, node->generics);
        validate_fn_pointer(session, node);
        break;
    case N_TYPE_IMPL:
        validate_impl_trait(session, node, context);
        break;
    case N_TYPE_NEVER:
        if (!is_return_type(node, context.parent))
            session_gate_error(session, node->span, "the type `!` is unstable");
        break;
    case N_LITERAL:
        validate_literal(session, node, context);
        break;
    case N_LET_CONDITION:
        validate_let(session, node, context);
        break;
    default:
        if (node_is_item(node))
            validate_item(session, node, context.parent);
        break;
    }
}

static bool is_condition(const Node *child, const Node *parent)
{
    bool has_condition = parent->kind == N_IF || parent->kind == N_WHILE || parent->kind == N_ARM;
    return has_condition && child == parent->condition;
}

static bool passes_impl_trait_on(const Node *node)
{
    /* The value of an associated type may be an `impl Trait` again, as may a closure's result. */
    if (node->kind == N_CONSTRAINT || node->kind == N_BLOCK)
        return false;
    return node->kind != N_ARGUMENTS || !(node->flags & F_PARENTHESIZED);
}

static Context inner_context(const Node *child, const Node *node, Context outer)
{
    Context inner = {.parent = node};
    if (is_condition(child, node)) {
        inner.allows_let = true;
        inner.in_condition = true;
        inner.in_guard = node->kind == N_ARM;
    } else if (node->kind == N_LOGICAL || node->kind == N_PAREN) {
        inner.allows_let = outer.allows_let && same_text(node->name.text, "&&");
        inner.in_condition = outer.in_condition;
        inner.in_guard = outer.in_guard;
    }

    if (node->kind == N_TYPE_IMPL)
        inner.in_impl_trait = true;
    else if (passes_impl_trait_on(node))
        inner.in_impl_trait = outer.in_impl_trait;
    return inner;
}

/* Of expressions, only statements and the elements of a list may have attributes. */
static void gate_outer_attributes(Session *session, const Node *operand)
{
    EACH (Node, attribute, operand->attributes)
        if (!(attribute->flags & F_INNER) && !attribute->span.mark)
            session_gate_error(session, attribute->span, "attributes on expressions are unstable");
}

static void walk(Session *session, Node *node, Context context)
{
    while (node->kind == N_UNSTABLE)
        replace_unstable(session, node);
    if (node->kind == N_UNSUPPORTED)
        return;
    validate_node(session, node, context);

    for (int i = 0; i < NODE_CHILDREN; i++) {
        Node *child = node->children[i];
        if (!child)
            continue;
        if (node->kind != N_STATEMENT)
            gate_outer_attributes(session, child);
        walk(session, child, inner_context(child, node, context));
    }
    EACH (Node, element, node->list)
        walk(session, element, inner_context(element, node, context));
}

void validate_crate(Session *session, Node *root)
{
    EACH (Node, item, root->list)
        walk(session, item, (Context){.parent = root});

    EACH (Diagnostic, error, session->gate_errors)
        session_sure_error(session, error->span, error->message);
}
