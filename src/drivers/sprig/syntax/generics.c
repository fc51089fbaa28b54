/* Bounds, generic parameters and where clauses. */
#include "syntax/parser.h"

Node *parse_lifetime(Parser *p)
{
    if (p->token->reserved && !at_any(p, "'static '_"))
        emit_error(p, p->token->span, "a lifetime can't be named by a keyword");

    Node *node = begin(p, N_LIFETIME);
    node->name = take_ident(p);
    return node;
}

/* binder = (for generics)? */
Node *parse_binder(Parser *p)
{
    if (!eat(p, "for"))
        return NULL;
    if (!at_char(p, '<'))
        fail_expecting(p, "`<`");
    return parse_generics(p);
}

bool starts_bound(const Token *token)
{
    return starts_path(token) || token->kind == TOKEN_LIFETIME ||
           token_fragment(token) == FRAGMENT_TYPE ||
           token_is_any(token, "( [ ? ~ for use const async");
}

/* constness = (const | ~ const | [ const ])? */
static void constness(Parser *p, Node *bound)
{
    Span start = p->token->span;
    if (at(p, "[") && token_is(peek(p, 1), "const"))
        skip_tree(p);
    else if (eat(p, "~"))
        expect(p, "const");
    else if (!eat(p, "const"))
        return;

    bound->flags |= F_CONST;
    gate_syntax(p, span_join(start, p->last), "const trait bounds are unstable");
}

/* bound = lifetime | ( bound ) | use arguments | binder constness async? (? | !)? path */
static Node *bound(Parser *p)
{
    if (at_lifetime(p))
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
    constness(p, node);
    if (p->token->reserved && eat(p, "async")) {
        node->flags |= F_ASYNC;
        gate_syntax(p, p->last, "`async` trait bounds are unstable");
    }
    eat_flag(p, node, "?", F_MAYBE);
    if (node->flags == F_MAYBE && at_lifetime(p)) {
        emit_error(p, p->last, "`?` is for traits, not lifetimes");
        return parse_lifetime(p);
    }
    if (eat(p, "!")) {
        gate_syntax(p, p->last, "negative bounds are not supported");
        node->flags |= F_NEGATIVE;
    }
    if (at(p, "for")) {
        node->generics = parse_binder(p);
        emit_error(p, node->generics->span, "a binder comes before a bound's modifiers");
    }

    node->path = parse_path(p, PATH_TYPE);
    return finish(p, node);
}

/* bounds = (bound +)* bound? */
void parse_bounds(Parser *p, Node *node, bool allow_plus)
{
    while (starts_bound(p->token) || at_any(p, "! dyn impl")) {
        Span start = p->token->span;
        bool is_impl = eat(p, "impl");
        if (at(p, "dyn") && p->token->reserved)
            emit_error(p, bump(p)->span, "a bound needs no `dyn`");

        Node *next = bound(p);
        if (is_impl)
            fail_with(p, span_join(start, p->last), "a bound needs no `impl`");
        if (!(next->flags & F_NEGATIVE))
            add(p, node, next);
        if (!allow_plus || !eat_char(p, '+'))
            return;
    }
    if (at_any(p, "& * fn"))
        fail_unknown(p, "type in place of a bound");
}

/* const-parameter = const name : type (= const-argument)? */
static Node *const_parameter(Parser *p)
{
    Node *node = begin_after(p, N_CONST_PARAM);
    node->name = expect_name(p);
    expect(p, ":");
    node->type = parse_type(p);
    if (eat(p, "="))
        node->default_value = parse_const_argument(p);
    return finish(p, node);
}

/* parameter = lifetime (: bounds)? | name (: bounds)? (= type)? | const-parameter */
static Node *generic_parameter(Parser *p)
{
    if (at(p, "const"))
        return const_parameter(p);

    Node *node = begin(p, N_TYPE_PARAM);
    if (at_lifetime(p)) {
        node->kind = N_LIFETIME_PARAM;
        node->name = parse_lifetime(p)->name;
    } else if (at(p, "Self") || (p->token->kind != TOKEN_IDENT && starts_type(p->token))) {
        fail_unknown(p, "type in place of a generic parameter");
    } else {
        node->name = expect_name(p);
    }

    if (eat(p, ":"))
        parse_bounds(p, node, /*allow_plus=*/true);
    if (eat(p, "="))
        node->type = parse_type(p);
    return finish(p, node);
}

/* generics = (< (attribute* parameter),* >)? */
Node *parse_generics(Parser *p)
{
    if (!at(p, "<"))
        return NULL;

    Node *node = begin_after(p, N_GENERICS);
    descend(p);
    while (!at_char(p, '>')) {
        VfList attributes = parse_outer_attributes(p);
        if (attributes.len && at_char(p, '>')) {
            const Node *first = attributes.at[0];
            emit_error(p, first->span, "attribute without a generic parameter");
            break;
        }

        add(p, node, with_attributes(p, attributes, generic_parameter(p)));
        if (!eat(p, ","))
            break;
    }
    expect_char(p, '>');
    ascend(p);
    return finish(p, node);
}

/* predicate = binder (lifetime | type) : bounds */
static void predicate(Parser *p, Node *generics)
{
    Node *node = begin(p, N_PREDICATE);
    node->generics = parse_binder(p);
    if (at_lifetime(p))
        node->type = parse_lifetime(p);
    else
        node->type = parse_type(p);

    /* rustc parses `A = B`, and rejects it only where `cfg` keeps it. */
    if (eat(p, "=") || eat(p, "==")) {
        parse_type(p);
        node_reset(node, N_UNSTABLE);
        node->name.text = "equality constraints are not supported in where clauses";
    } else {
        expect(p, ":");
        parse_bounds(p, node, /*allow_plus=*/true);
    }
    add(p, generics, finish(p, node));
}

/* where = (where predicate,*)? */
void parse_where(Parser *p, Node *item)
{
    if (!eat(p, "where"))
        return;
    if (!item->generics)
        item->generics = begin_at(p, N_GENERICS, p->last);

    while (starts_type(p->token)) {
        predicate(p, item->generics);
        if (!eat(p, ","))
            break;
    }
    if (at_any(p, "# where"))
        fail_unknown(p, "attribute or `where` in a where clause");
}
