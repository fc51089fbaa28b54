/* Paths, and the small things built on them: attributes, visibility and macro calls. */
#include "syntax/parser.h"

bool starts_segment(const Token *token)
{
    return token->kind == TOKEN_IDENT &&
           (!token->reserved || vf_is_one_of(token->text, "self Self super crate"));
}

static bool opens_angle(const Token *token)
{
    return token_is(token, "<") || token_is(token, "<<") || token_is(token, "<-");
}

bool starts_path(const Token *token)
{
    return starts_segment(token) || token_is(token, "::") || token_is(token, "<") ||
           token_is(token, "<<") || token_fragment(token) == FRAGMENT_PATH;
}

/* const-argument = block | -? literal | name */
Node *parse_const_argument(Parser *p)
{
    return at(p, "-") ? parse_signed_literal(p) : parse_primary(p, IN_CONDITION);
}

static Node *type_or_const(Parser *p)
{
    return starts_type(p->token) ? parse_type(p) : parse_const_argument(p);
}

/* argument = lifetime | type | const-argument | segment = type | segment : bounds */
static Node *argument(Parser *p)
{
    if (p->token->kind == TOKEN_LIFETIME && !token_is(peek(p, 1), "+"))
        return parse_lifetime(p);
    Node *node = type_or_const(p);
    if (node->kind != N_TYPE_PATH || !(at(p, "=") || at(p, ":")))
        return node;
    node->kind = N_CONSTRAINT;
    if (token_is(bump(p), "="))
        node->type = type_or_const(p);
    else
        parse_bounds(p, node, true);
    return finish(p, node);
}

/* arguments = < argument,* > | ( type,* ) (-> type)? */
Node *parse_arguments(Parser *p)
{
    Node *node = begin(p, N_ARGUMENTS);
    descend(p);
    if (at(p, "(")) {
        node->flags = F_PARENTHESIZED;
        comma_list(p, node, "(", parse_type);
        node->type = eat(p, "->") ? parse_type_without_plus(p) : NULL;
    } else {
        expect_char(p, '<');
        for (bool more = true; more && !at_char(p, '>'); more = eat(p, ","))
            add(p, node, argument(p));
        expect_char(p, '>');
    }
    return ascend(p, finish(p, node));
}

static bool opens_arguments(const Token *token, PathStyle style)
{
    return style != PATH_MODULE &&
           (opens_angle(token) || (style == PATH_TYPE && token_is(token, "(")));
}

/* segment = name (::? arguments)? */
Node *parse_segment(Parser *p, PathStyle style)
{
    if (!starts_segment(p->token))
        syntax_error(p, "a name");
    Node *segment = begin(p, N_SEGMENT);
    segment->name = take_ident(p);
    bool turbofish = at(p, "::") && opens_arguments(peek(p, 1), style) && bump(p);
    if (turbofish || (style == PATH_TYPE && opens_arguments(p->token, style)))
        segment->generics = parse_arguments(p);
    return finish(p, segment);
}

static Node *fragment_path(Parser *p)
{
    return parse_path(p, PATH_TYPE);
}

/* path = (< type (as path)? > :: | ::)? segment (:: segment)* */
Node *parse_path(Parser *p, PathStyle style)
{
    if (at_fragment(p, FRAGMENT_PATH) || at_fragment(p, FRAGMENT_TYPE))
        return inside_fragment(p, fragment_path);
    Node *path = begin(p, N_PATH);
    descend(p);
    if (style != PATH_MODULE && eat_char(p, '<')) {
        path->type = parse_type(p);
        path->path = eat(p, "as") ? parse_path(p, PATH_TYPE) : NULL;
        expect_char(p, '>');
        expect(p, "::");
    } else {
        path->flags = flag_if(p, "::", F_GLOBAL);
    }
    do
        add(p, path, parse_segment(p, style));
    while (eat(p, "::"));
    return ascend(p, finish(p, path));
}

Node *path_of_name(Parser *p, Ident name)
{
    Node *path = begin_at(p, N_PATH, name.span), *segment = begin_at(p, N_SEGMENT, name.span);
    segment->name = name;
    add(p, path, segment);
    return path;
}

/* meta = unsafe ( meta ) | path (token-tree | = expr)? */
Node *parse_meta(Parser *p)
{
    if (at_fragment(p, FRAGMENT_META))
        return inside_fragment(p, parse_meta);
    if (at(p, "unsafe") && token_is(peek(p, 1), "(") && bump(p))
        return inside_fragment(p, parse_meta);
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

static void bracketed_meta(Parser *p, VfList *attributes)
{
    expect(p, "[");
    vf_list_push(p->session->arena, attributes, parse_meta(p));
    expect(p, "]");
}

VfList parse_outer_attributes(Parser *p)
{
    VfList attributes = {0};
    while (eat(p, "#"))
        bracketed_meta(p, &attributes);
    return attributes;
}

void parse_inner_attributes(Parser *p, Node *node)
{
    while (at(p, "#") && token_is(peek(p, 1), "!")) {
        bump(p);
        bump(p);
        bracketed_meta(p, &node->attributes);
    }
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

/* visibility = (pub (( (crate | self | super | in path) ))?)? */
Node *parse_visibility(Parser *p)
{
    if (at_fragment(p, FRAGMENT_VIS))
        return inside_fragment(p, parse_visibility);
    if (!eat(p, "pub"))
        return NULL;
    Node *node = begin_at(p, N_VISIBILITY, p->last);
    const Token *inner = peek(p, 1);
    bool short_form = inner->reserved && vf_is_one_of(inner->text, "crate self super") &&
                      token_is(peek(p, 2), ")");
    if ((short_form || token_is(inner, "in")) && eat(p, "(")) {
        eat(p, "in");
        node->path = parse_path(p, PATH_MODULE);
        expect(p, ")");
    }
    return finish(p, node);
}

bool at_macro_arguments(const Parser *p)
{
    return at(p, "!") && peek(p, 1)->kind == TOKEN_OPEN && !peek(p, 1)->fragment;
}

/* macro-call = path ! token-tree */
Node *parse_macro_call(Parser *p, Node *path)
{
    if (!at_macro_arguments(p))
        syntax_error(p, "a macro's arguments");
    bump(p);
    Node *call = begin_at(p, N_MACRO_CALL, path->span);
    call->path = path;
    call->flags = at(p, "{") ? F_BRACED : 0;
    call->tokens = token_inside(p->token);
    skip_tree(p);
    return finish(p, call);
}
