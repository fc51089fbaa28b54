/* What may stand before an item, attributes and visibility; and macro calls. */
#include "syntax/parser.h"

/* meta = unsafe ( meta ) | path (token-tree | = expr)? */
Node *parse_meta(Parser *p)
{
    if (at_fragment(p, FRAGMENT_META))
        return inside_fragment(p, parse_meta);

    if (at(p, "unsafe") && token_is(peek(p, 1), "(")) {
        Span start = bump(p)->span;
        Node *inner = inside_fragment(p, parse_meta);
        inner->flags |= F_UNSAFE;
        inner->span = span_join(start, p->last);
        return inner;
    }

    Node *attribute = begin(p, N_ATTRIBUTE);
    attribute->path = parse_path(p, PATH_MODULE);

    attribute->tokens.begin = p->source;
    if (eat(p, "="))
        parse_expr(p);
    else if (p->token->kind == TOKEN_OPEN)
        skip_tree(p);
    attribute->tokens.end = p->source;
    return finish(p, attribute);
}

/* attribute = # !? [ meta ] */
static Node *attribute(Parser *p)
{
    Span start = bump(p)->span;
    bool is_inner = eat(p, "!");

    expect(p, "[");
    Node *node = parse_meta(p);
    expect(p, "]");

    if (is_inner)
        node->flags |= F_INNER;
    node->span = span_join(start, p->last);
    return node;
}

VfList parse_outer_attributes(Parser *p)
{
    VfList attributes = {0};
    while (at(p, "#")) {
        Node *node = attribute(p);
        if (node->flags & F_INNER)
            emit_error(p, node->span, "an inner attribute is not allowed here");
        else
            vf_list_push(p->session->arena, &attributes, node);
    }
    return attributes;
}

void parse_inner_attributes(Parser *p, Node *node)
{
    while (at(p, "#") && token_is(peek(p, 1), "!"))
        vf_list_push(p->session->arena, &node->attributes, attribute(p));
}

Node *with_attributes(Parser *p, VfList outer, Node *node)
{
    if (!outer.len)
        return node;

    EACH (Node, inner, node->attributes)
        vf_list_push(p->session->arena, &outer, inner);
    node->attributes = outer;
    return node;
}

Node *parse_with_attributes(Parser *p, Rule *rule)
{
    reject_conflict_marker(p);
    VfList attributes = parse_outer_attributes(p);
    if (attributes.len && at_end(p)) {
        const Node *last = attributes.at[attributes.len - 1];
        fail_with(p, last->span, "nothing follows this attribute or doc comment");
    }

    Node *node = rule(p);
    return with_attributes(p, attributes, node);
}

/* visibility = (pub (( (crate | self | super | in path) ))?)? */
Node *parse_visibility(Parser *p)
{
    if (at_fragment(p, FRAGMENT_VIS))
        return inside_fragment(p, parse_visibility);
    if (!at(p, "pub"))
        return NULL;

    Node *node = begin_after(p, N_VISIBILITY);
    if (!at(p, "("))
        return node;

    /* In `struct S(pub (A, B));` the parentheses are the field's type. */
    const Token *inner = peek(p, 1);
    bool is_short = token_is_any(inner, "crate self super") && token_is(peek(p, 2), ")");
    if (!is_short && !token_is(inner, "in"))
        return node;

    bump(p);
    eat(p, "in");
    node->path = parse_path(p, PATH_MODULE);
    expect(p, ")");
    return finish(p, node);
}

bool at_macro_arguments(const Parser *p)
{
    const Token *next = peek(p, 1);
    return at(p, "!") && next->kind == TOKEN_OPEN && !next->fragment;
}

/* macro-call = path ! token-tree */
Node *parse_macro_call(Parser *p, Node *path)
{
    bool has_arguments = at_macro_arguments(p);
    expect(p, "!");
    if (!has_arguments)
        fail_expecting(p, "a macro's arguments");

    if (path->type)
        fail_with(p, path->span, "a macro's path can't be qualified");

    Node *call = begin_at(p, N_MACRO_CALL, path->span);
    call->path = path;
    if (at(p, "{"))
        call->flags = F_BRACED;
    call->tokens = token_inside(p->token);
    skip_tree(p);
    return finish(p, call);
}
