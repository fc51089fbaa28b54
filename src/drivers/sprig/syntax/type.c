/* Types, bounds and generics. */
#include "syntax/parser.h"

bool starts_type(const Token *token)
{
    return starts_path(token) || token->kind == TOKEN_LIFETIME ||
           token_fragment(token) == FRAGMENT_TYPE ||
           token_is_any(token, "( [ ! * & && ? _ for impl fn unsafe extern typeof dyn");
}

Node *parse_lifetime(Parser *p)
{
    Node *node = begin(p, N_LIFETIME);
    node->name = take_ident(p);
    return node;
}

/* binder = (for generics)? */
Node *parse_binder(Parser *p)
{
    return eat(p, "for") ? parse_generics(p) : NULL;
}

static bool starts_bound(const Token *token)
{
    return starts_path(token) || token->kind == TOKEN_LIFETIME ||
           token_fragment(token) == FRAGMENT_TYPE ||
           token_is_any(token, "( [ ? ~ for use const async");
}

/* The standard library's spellings: const, ~const, [const]. */
static guint32 constness(Parser *p)
{
    if (at(p, "[") && token_is(peek(p, 1), "const")) {
        skip_tree(p);
        return F_CONST;
    }
    eat(p, "~");
    return flag_if(p, "const", F_CONST);
}

/* bound = lifetime | ( bound ) | use arguments | binder ?? path */
static Node *bound(Parser *p)
{
    if (p->token->kind == TOKEN_LIFETIME)
        return parse_lifetime(p);
    if (at(p, "("))
        return inside_fragment(p, bound);
    Node *node = begin(p, N_BOUND);
    if (eat(p, "use")) {
        node->kind = N_CAPTURES;
        node->list = parse_arguments(p)->list;
        return finish(p, node);
    }
    node->generics = parse_binder(p);
    node->flags = constness(p);
    node->flags |= flag_if(p, "async", F_ASYNC);
    node->flags |= flag_if(p, "?", F_MAYBE);
    node->path = parse_path(p, PATH_TYPE);
    return finish(p, node);
}

/* bounds = (bound +)* bound? */
void parse_bounds(Parser *p, Node *node, bool allow_plus)
{
    for (bool more = true; more && starts_bound(p->token); more = allow_plus && eat_char(p, '+'))
        add(p, node, bound(p));
}

/* A trait object without `dyn`, whose first path is already parsed. */
static Node *bare_trait_object(Parser *p, Node *binder, Node *path, bool allow_plus)
{
    Node *node = begin_at(p, N_TYPE_DYN, path->span), *first = begin_at(p, N_BOUND, path->span);
    first->generics = binder;
    first->path = path;
    add(p, node, first);
    if (allow_plus && eat_char(p, '+'))
        parse_bounds(p, node, true);
    return finish(p, node);
}

static Node *path_type(Parser *p, bool allow_plus)
{
    Node *node = begin(p, N_TYPE_PATH);
    node->path = parse_path(p, PATH_TYPE);
    if (at_macro_arguments(p))
        return parse_macro_call(p, node->path);
    return allow_plus && at(p, "+") ? bare_trait_object(p, NULL, node->path, true)
                                    : finish(p, node);
}

static Node *tuple_type(Parser *p, bool allow_plus)
{
    Node *node = begin(p, N_TYPE_TUPLE);
    if (comma_list(p, node, "(", parse_type) || node->list.len != 1)
        return finish(p, node);
    Node *inner = node->list.at[0];
    if (allow_plus && inner->kind == N_TYPE_PATH && at(p, "+"))
        return bare_trait_object(p, NULL, inner->path, true);
    if (allow_plus && inner->kind == N_TYPE_DYN && eat(p, "+"))
        parse_bounds(p, inner, true);
    return inner;
}

static Node *array_type(Parser *p)
{
    Node *node = begin(p, N_TYPE_SLICE);
    expect(p, "[");
    node->type = parse_type(p);
    if (eat(p, ";")) {
        node->kind = N_TYPE_ARRAY;
        node->rhs = parse_expr(p);
    }
    expect(p, "]");
    return finish(p, node);
}

/* pointer = & lifetime? mut? type | * (const | mut) type */
static Node *pointer_type(Parser *p)
{
    Node *node = begin(p, at(p, "*") ? N_TYPE_POINTER : N_TYPE_REF);
    eat_char(p, p->token->text[0]);
    if (node->kind == N_TYPE_REF && p->token->kind == TOKEN_LIFETIME)
        node->lhs = parse_lifetime(p);
    node->flags = flag_if(p, "mut", F_MUTABLE);
    if (node->kind == N_TYPE_POINTER && !node->flags)
        expect(p, "const");
    node->type = parse_type_without_plus(p);
    return finish(p, node);
}

/* In 2015 `dyn` is a keyword only before a bound. */
static bool at_dyn(const Parser *p)
{
    const Token *next = peek(p, 1);
    return at(p, "dyn") &&
           (p->token->reserved || (starts_bound(next) && !token_is_any(next, ":: < << [")));
}

static Node *bounds_type(Parser *p, bool allow_plus)
{
    Node *node = begin(p, at(p, "impl") ? N_TYPE_IMPL : N_TYPE_DYN);
    if (at(p, "impl") || at(p, "dyn"))
        bump(p);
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
    if (at_char(p, '&') || at(p, "*"))
        return pointer_type(p);
    if (eat(p, "!"))
        return begin_at(p, N_TYPE_NEVER, p->last);
    if (eat(p, "_"))
        return begin_at(p, N_TYPE_INFER, p->last);
    if (at(p, "impl") || at_dyn(p) || at(p, "?") || p->token->kind == TOKEN_LIFETIME)
        return bounds_type(p, allow_plus);
    if (starts_path(p->token))
        return path_type(p, allow_plus);
    Node *binder = parse_binder(p);
    if (at(p, "fn") || at(p, "unsafe") || at(p, "extern"))
        return parse_fn_pointer(p, binder);
    if (!binder)
        syntax_error(p, "a type");
    return bare_trait_object(p, binder, parse_path(p, PATH_TYPE), allow_plus);
}

Node *parse_type(Parser *p)
{
    descend(p);
    return ascend(p, any_type(p, true));
}

Node *parse_type_without_plus(Parser *p)
{
    descend(p);
    return ascend(p, any_type(p, false));
}

/* parameter = lifetime (: bounds)? | name (: bounds)? (= type)? | const name : type (=
 * const-argument)? */
static Node *generic_parameter(Parser *p)
{
    Node *node = begin(p, p->token->kind == TOKEN_LIFETIME ? N_LIFETIME_PARAM : N_TYPE_PARAM);
    if (eat(p, "const")) {
        node->kind = N_CONST_PARAM;
        node->name = expect_name(p);
        expect(p, ":");
        node->type = parse_type(p);
        node->rhs = eat(p, "=") ? parse_const_argument(p) : NULL;
        return finish(p, node);
    }
    node->name = node->kind == N_LIFETIME_PARAM ? take_ident(p) : expect_name(p);
    if (eat(p, ":"))
        parse_bounds(p, node, true);
    node->type = eat(p, "=") ? parse_type(p) : NULL;
    return finish(p, node);
}

/* generics = (< parameter,* >)? */
Node *parse_generics(Parser *p)
{
    if (!eat(p, "<"))
        return NULL;
    Node *node = begin_at(p, N_GENERICS, p->last);
    descend(p);
    for (bool more = true; more && !at_char(p, '>'); more = eat(p, ",")) {
        VfList attributes = parse_outer_attributes(p);
        add(p, node, with_attributes(p, attributes, generic_parameter(p)));
    }
    expect_char(p, '>');
    return ascend(p, finish(p, node));
}

/* where = (where (binder (lifetime | type) : bounds),*)? */
void parse_where(Parser *p, Node *item)
{
    if (!eat(p, "where"))
        return;
    if (!item->generics)
        item->generics = begin_at(p, N_GENERICS, p->last);
    for (bool more = true; more && starts_type(p->token); more = eat(p, ",")) {
        Node *predicate = begin(p, N_PREDICATE);
        predicate->generics = parse_binder(p);
        predicate->type = p->token->kind == TOKEN_LIFETIME ? parse_lifetime(p) : parse_type(p);
        expect(p, ":");
        parse_bounds(p, predicate, true);
        add(p, item->generics, finish(p, predicate));
    }
}
