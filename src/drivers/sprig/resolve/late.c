/* Walks signatures and bodies, and keeps track of what is in scope. */
#include "resolve/late.h"

/* `N` and `{ N }` may name a generic parameter wherever they stand. */
static bool is_lone_name(const Node *expr)
{
    if (expr->kind == N_BLOCK && expr->list.len == 1)
        expr = expr->list.at[0];
    if (expr->kind == N_STATEMENT && expr->operand)
        expr = expr->operand;
    return expr->kind == N_NAME && path_single_name(expr->path);
}

static bool hides_generics(const Node *expr, NodeKind place)
{
    if (place == N_VARIANT)
        return true;
    return place != N_REPEAT && !is_lone_name(expr);
}

void resolve_constant(Resolver *r, Node *expr, NodeKind place)
{
    LateState *late = &r->late;
    guint outer_start = late->constant_start;
    bool outer_hides = late->hides_generics;

    late->constant_start = ++late->clock;
    late->hides_generics = hides_generics(expr, place);
    resolve_node(r, expr);

    late->constant_start = outer_start;
    late->hides_generics = outer_hides;
}

/* The part of the node that is evaluated while compiling, or NULL. */
static const Node *constant_of(const Node *node)
{
    switch (node->kind) {
    case N_REPEAT:
    case N_TYPE_ARRAY:
        return node->length;
    case N_VARIANT:
        return node->discriminant;
    default:
        return NULL;
    }
}

void resolve_children(Resolver *r, Node *node)
{
    for (int i = 0; i < NODE_CHILDREN; i++) {
        Node *child = node->children[i];
        if (!child)
            continue;

        if (child == node->path)
            resolve_path(r, child, node->kind);
        else if (child == constant_of(node))
            resolve_constant(r, child, node->kind);
        else
            resolve_node(r, child);
    }

    EACH (Node, element, node->list)
        resolve_node(r, element);
}

static void begin_pattern(Resolver *r)
{
    r->late.pattern_start = r->late.declared.len;
}

static void resolve_function(Resolver *r, const Node *function)
{
    EACH (Node, parameter, function->list)
        resolve_node(r, parameter->type);
    resolve_node(r, function->type);
    if (!function->body)
        return;

    /* The parameters bind as one pattern does. */
    begin_pattern(r);
    EACH (Node, parameter, function->list)
        resolve_node(r, parameter->pat);
    resolve_node(r, function->body);
}

static void resolve_scope(Resolver *r, Node *node)
{
    Def *outer = r->scope;
    Def *own = node_def(r->session, node);
    if (own)
        r->scope = own;

    resolve_children(r, node);
    r->scope = outer;
}

static void register_impl(Resolver *r, Def *impl)
{
    Def *trait = node_def(r->session, impl->node->path);
    if (def_is(trait, N_TRAIT))
        vf_list_push(r->session->arena, &trait->impls, impl);
    else
        r->crate->has_unknown_impls = true;
}

static void resolve_definition(Resolver *r, Def *item)
{
    LateState outer = r->late;
    r->late.item = item;
    r->late.constant_start = 0;
    r->late.parameter = NULL;
    vf_list_push(r->session->arena, &r->crate->items, item);

    /* An item whose form is an error is checked as well as it can be, as rustc does. */
    Node *node = item->node;
    if (node->flags & F_REPORTED && !same_text(item->unsupported, PROCEDURAL_MACRO))
        item->unsupported = NULL;

    declare_generics(r, item);
    if (node->kind == N_FN) {
        EACH (Node, parameter, node->list)
            declare_impl_parameters(r, parameter->type);
        resolve_node(r, node->generics);
        resolve_function(r, node);
    } else {
        resolve_children(r, node);
    }

    if (node->kind == N_IMPL && node->path)
        register_impl(r, item);
    check_elision(r, node);

    r->late.item = outer.item;
    r->late.doubt = outer.doubt;
    r->late.constant_start = outer.constant_start;
    r->late.parameter = outer.parameter;
    r->late.in_default = outer.in_default;
}

static void resolve_item(Resolver *r, Node *item)
{
    switch (item->kind) {
    case N_MOD:
        resolve_scope(r, item);
        break;
    case N_MACRO_RULES:
        node_def(r->session, item)->order = ++r->late.clock;
        break;
    case N_EXTERN_CRATE:
    case N_USE:
    case N_MACRO:
        break;
    default:
        resolve_definition(r, node_def(r->session, item));
    }
}

/* What the condition binds is not in scope after `else`. */
static void resolve_if(Resolver *r, const Node *node)
{
    guint outer_locals = r->late.declared.len;
    resolve_node(r, node->condition);
    resolve_node(r, node->body);
    forget_locals(r, outer_locals);
    resolve_node(r, node->else_branch);
}

static void resolve_for(Resolver *r, const Node *node)
{
    resolve_node(r, node->operand);
    begin_pattern(r);
    resolve_node(r, node->pat);
    resolve_node(r, node->body);
}

static void resolve_let(Resolver *r, const Node *node)
{
    resolve_node(r, node->type);
    resolve_node(r, node->init);
    resolve_node(r, node->body);
    begin_pattern(r);
    resolve_node(r, node->pat);
}

static void resolve_arguments(Resolver *r, const Node *node)
{
    EACH (Node, argument, node->list)
        resolve_argument(r, argument);
    resolve_node(r, node->type);

    if (node->flags & F_PARENTHESIZED)
        check_result_elision(r, node);
}

/* Its path names an item of the trait, and is left for type checking. */
static void resolve_constraint(Resolver *r, const Node *node)
{
    resolve_children(r, node->path);
    resolve_node(r, node->type);
    EACH (Node, bound, node->list)
        resolve_node(r, bound);
}

static void resolve_generic_parameter(Resolver *r, const Node *node)
{
    EACH (Node, bound, node->list)
        resolve_node(r, bound);

    r->late.parameter = node;
    r->late.in_default = node->kind == N_TYPE_PARAM;
    resolve_node(r, node->type);

    r->late.in_default = true;
    if (node->default_value)
        resolve_constant(r, node->default_value, N_CONST_PARAM);
    r->late.parameter = NULL;
}

/* A `const` block may use generic parameters, but no variable from outside. */
static void resolve_block(Resolver *r, Node *block)
{
    if (!(block->flags & F_CONST)) {
        resolve_scope(r, block);
        return;
    }

    LateState outer = r->late;
    r->late.hides_generics = outer.hides_generics && outer.constant_start > 0;
    r->late.constant_start = ++r->late.clock;
    resolve_scope(r, block);
    r->late.constant_start = outer.constant_start;
    r->late.hides_generics = outer.hides_generics;
}

static void resolve_call(Resolver *r, Node *call)
{
    r->late.call = call;
    resolve_node(r, call->callee);
    move_legacy_const_generics(r, call);
    EACH (Node, argument, call->list)
        resolve_node(r, argument);
}

static void resolve_by_kind(Resolver *r, Node *node)
{
    switch (node->kind) {
    case N_BLOCK:
        resolve_block(r, node);
        break;
    case N_TYPE_PARAM:
    case N_CONST_PARAM:
        resolve_generic_parameter(r, node);
        break;
    case N_IF:
        resolve_if(r, node);
        break;
    case N_FOR:
        resolve_for(r, node);
        break;
    case N_ARM:
        begin_pattern(r);
        resolve_children(r, node);
        break;
    case N_CLOSURE:
    case N_TYPE_FN:
        declare_binder(r, node->generics);
        resolve_function(r, node);
        if (node->kind == N_TYPE_FN)
            check_result_elision(r, node);
        break;
    case N_BOUND:
    case N_PREDICATE:
        declare_binder(r, node->generics);
        resolve_children(r, node);
        break;
    case N_LET:
    case N_LET_CONDITION:
        resolve_let(r, node);
        break;
    case N_PAT_BINDING:
        resolve_binding(r, node);
        break;
    case N_PAT_OR:
        resolve_alternatives(r, node);
        break;
    case N_LIFETIME:
        resolve_lifetime(r, node);
        break;
    case N_ARGUMENTS:
    case N_CAPTURES:
        resolve_arguments(r, node);
        break;
    case N_CONSTRAINT:
        resolve_constraint(r, node);
        break;
    case N_CALL:
        resolve_call(r, node);
        break;
    case N_PAT_TUPLE_STRUCT:
        r->late.call = node;
        resolve_children(r, node);
        break;
    case N_METHOD_CALL:
        find_traits(r, node, node->name.text);
        resolve_children(r, node);
        break;
    case N_UNSUPPORTED:
        if (r->late.item)
            r->late.doubt = node_describe(node);
        break;
    default:
        resolve_children(r, node);
    }
}

/* Whether what is declared inside the node goes out of scope at its end. */
static bool ends_scope(const Node *node)
{
    switch (node->kind) {
    case N_BLOCK:
    case N_WHILE:
    case N_FOR:
    case N_ARM:
    case N_CLOSURE:
    case N_TYPE_FN:
    case N_BOUND:
    case N_PREDICATE:
        return true;
    default:
        return node_is_item(node);
    }
}

void resolve_node(Resolver *r, Node *node)
{
    if (!node)
        return;

    guint outer_locals = r->late.declared.len;
    set_node_owner(r->session, node, r->late.item);
    if (node_is_item(node))
        resolve_item(r, node);
    else
        resolve_by_kind(r, node);

    if (ends_scope(node))
        forget_locals(r, outer_locals);
}
