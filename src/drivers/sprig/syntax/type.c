/* Types. */
#include "syntax/parser.h"

bool starts_type(const Token *token)
{
    return starts_path(token) || token->kind == TOKEN_LIFETIME ||
           token_fragment(token) == FRAGMENT_TYPE ||
           token_is_any(token, "( [ ! * & && ? _ for impl fn unsafe extern typeof dyn");
}

/* A trait object without `dyn`, whose first path is already parsed. */
static Node *bare_trait_object(Parser *p, Node *binder, Node *path, bool allow_plus)
{
    Node *node = begin_at(p, N_TYPE_DYN, path->span);
    Node *first = begin_at(p, N_BOUND, path->span);
    first->generics = binder;
    first->path = path;
    add(p, node, first);

    if (allow_plus && eat_char(p, '+'))
        parse_bounds(p, node, allow_plus);
    return finish(p, node);
}

/* path-type = path | macro-call | path + bounds */
static Node *path_type(Parser *p, bool allow_plus)
{
    Node *node = begin(p, N_TYPE_PATH);
    node->path = parse_path(p, PATH_TYPE);

    if (at_macro_arguments(p))
        return parse_macro_call(p, node->path);
    if (allow_plus && at(p, "+"))
        return bare_trait_object(p, NULL, node->path, allow_plus);
    return finish(p, node);
}

/* tuple-type = ( type,* ) | ( type ) (+ bounds)? */
static Node *tuple_type(Parser *p, bool allow_plus)
{
    Node *node = begin(p, N_TYPE_TUPLE);
    bool ends_with_comma = comma_list(p, node, "(", parse_type);
    if (ends_with_comma || node->list.len != 1)
        return finish(p, node);

    Node *inner = node->list.at[0];
    if (!allow_plus || !at(p, "+"))
        return inner;

    if (inner->kind == N_TYPE_PATH)
        return bare_trait_object(p, NULL, inner->path, allow_plus);
    if (inner->kind == N_TYPE_DYN) {
        bump(p);
        parse_bounds(p, inner, allow_plus);
    }
    return inner;
}

/* array-type = [ type (; expr)? ] */
static Node *array_type(Parser *p)
{
    Node *node = begin_after(p, N_TYPE_SLICE);
    node->type = parse_type(p);
    if (eat(p, ";")) {
        node->kind = N_TYPE_ARRAY;
        node->length = parse_expr(p);
    }
    expect(p, "]");
    return finish(p, node);
}

/* reference-type = & lifetime? mut? type */
static Node *reference_type(Parser *p)
{
    Node *node = begin(p, N_TYPE_REF);
    expect_char(p, '&');
    if (at_lifetime(p))
        node->lifetime = parse_lifetime(p);
    eat_flag(p, node, "mut", F_MUTABLE);
    if (at(p, "pin") && token_is_any(peek(p, 1), "mut const"))
        fail_unknown(p, "pinned reference");

    node->type = parse_type_without_plus(p);
    return finish(p, node);
}

/* pointer-type = * (const | mut) type */
static Node *pointer_type(Parser *p)
{
    Node *node = begin_after(p, N_TYPE_POINTER);
    if (eat(p, "mut"))
        node->flags = F_MUTABLE;
    else if (!eat(p, "const"))
        emit_error(p, p->last, "expected `mut` or `const` in a raw pointer type");

    node->type = parse_type_without_plus(p);
    return finish(p, node);
}

/* In 2015 `dyn` is a keyword only before a bound. */
static bool at_dyn(const Parser *p)
{
    if (!at(p, "dyn"))
        return false;

    const Token *next = peek(p, 1);
    return p->token->reserved || (starts_bound(next) && !token_is_any(next, ":: < << ["));
}

/* bounds-type = (impl | dyn)? bounds */
static Node *bounds_type(Parser *p, bool allow_plus)
{
    if (p->recovers && at_lifetime(p) && !token_is(peek(p, 1), "+"))
        emit_error(p, p->token->span, "a lifetime alone is not a type");

    Node *node = begin(p, N_TYPE_DYN);
    if (eat(p, "impl"))
        node->kind = N_TYPE_IMPL;
    else
        eat(p, "dyn");

    parse_bounds(p, node, allow_plus);
    return finish(p, node);
}

static Node *any_type(Parser *p, bool allow_plus)
{
    if (at_fragment(p, FRAGMENT_TYPE))
        return inside_fragment(p, parse_type);
    if (at(p, "("))
        return tuple_type(p, allow_plus);
    if (at(p, "["))
        return array_type(p);
    if (at_char(p, '&'))
        return reference_type(p);
    if (at(p, "*"))
        return pointer_type(p);
    if (at(p, "!"))
        return begin_after(p, N_TYPE_NEVER);
    if (at(p, "_"))
        return begin_after(p, N_TYPE_INFER);
    if (at(p, "impl") || at_dyn(p) || at(p, "?") || at_lifetime(p))
        return bounds_type(p, allow_plus);
    if (starts_path(p->token))
        return path_type(p, allow_plus);
    if (at_any(p, "typeof ...") || (at(p, "unsafe") && token_is(peek(p, 1), "<")))
        fail_unknown(p, "reserved syntax for a type");

    Node *binder = parse_binder(p);
    if (at_any(p, "fn unsafe extern") || at_function(p))
        return parse_fn_pointer(p, binder);
    if (!binder)
        fail_expecting(p, "a type");
    return bare_trait_object(p, binder, parse_path(p, PATH_TYPE), allow_plus);
}

static Node *nested_type(Parser *p, bool allow_plus)
{
    descend(p);
    Node *type = any_type(p, allow_plus);
    ascend(p);
    return type;
}

Node *parse_type(Parser *p)
{
    Node *type = nested_type(p, /*allow_plus=*/true);
    if (!p->recovers)
        return type;

    if (at(p, "?")) {
        emit_error(p, bump(p)->span, "a type can't end with `?`");
        return begin_at(p, N_TYPE_ERROR, type->span);
    }
    if (at(p, "+") && type->kind != N_MACRO_CALL) {
        emit_error(p, type->span, "expected a path before `+`");
        bump(p);
        parse_bounds(p, begin(p, N_TYPE_DYN), /*allow_plus=*/true);
    }
    return type;
}

Node *parse_type_without_plus(Parser *p)
{
    return nested_type(p, /*allow_plus=*/false);
}

/* return-type = (-> type)? */
Node *parse_return_type(Parser *p, Rule *type)
{
    if (at_any(p, "=> :"))
        emit_expecting(p, "`->` before a return type");
    else if (!at(p, "->"))
        return NULL;

    bump(p);
    return type(p);
}
