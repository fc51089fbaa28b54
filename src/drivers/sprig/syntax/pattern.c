/* Patterns. */
#include "syntax/parser.h"

bool starts_pattern(const Token *token)
{
    Fragment inner = token_fragment(token);
    if (inner)
        return inner != FRAGMENT_BLOCK && inner != FRAGMENT_ITEM && inner != FRAGMENT_STMT &&
               inner != FRAGMENT_VIS;
    return token->kind == TOKEN_IDENT || token_is_literal(token) ||
           token_is_any(token, "( [ & && - .. ... ..= :: < <<");
}

static bool at_range(const Parser *p)
{
    return token_is_any(p->token, ".. ..= ...");
}

static bool at_value(const Parser *p)
{
    return starts_literal(p->token) || at_fragment(p, FRAGMENT_EXPR);
}

static Node *name_of(Parser *p, Node *path)
{
    Node *node = begin_at(p, N_NAME, path->span);
    node->path = path;
    return node;
}

static Node *range_end(Parser *p)
{
    if (at_value(p))
        return parse_signed_literal(p);
    return starts_path(p->token) ? name_of(p, parse_path(p, PATH_EXPR)) : NULL;
}

/* range = end? (.. | ..= | ...) end? */
static Node *range_pattern(Parser *p, Node *low)
{
    Node *node = begin_at(p, N_PAT_RANGE, low ? low->span : p->token->span);
    node->flags = token_is(bump(p), "..") ? 0 : F_INCLUSIVE;
    node->lhs = low;
    node->rhs = range_end(p);
    if (!node->rhs && node->flags)
        syntax_error(p, "the end of a range");
    if (!low && !node->rhs)
        node->kind = N_PAT_REST;
    return finish(p, node);
}

/* binding = ref? mut? name (@ pattern)? */
static Node *binding(Parser *p)
{
    Node *node = begin(p, N_PAT_BINDING);
    node->flags = flag_if(p, "ref", F_BY_REF);
    node->flags |= flag_if(p, "mut", F_MUTABLE);
    node->name = expect_name(p);
    node->pat = eat(p, "@") ? parse_single_pattern(p) : NULL;
    return finish(p, node);
}

/* field = .. | field-name : pattern | binding */
static Node *field_pattern(Parser *p)
{
    if (eat(p, ".."))
        return begin_at(p, N_PAT_REST, p->last);
    Node *node = begin(p, N_PAT_FIELD);
    if (token_is(peek(p, 1), ":")) {
        node->name = parse_field_name(p);
        bump(p);
        node->pat = parse_pattern(p);
    } else {
        node->pat = binding(p);
        node->name = node->pat->name;
    }
    return finish(p, node);
}

static Node *path_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_PATH);
    node->path = parse_path(p, PATH_EXPR);
    if (at_macro_arguments(p))
        return parse_macro_call(p, node->path);
    if (at_range(p))
        return range_pattern(p, name_of(p, node->path));
    if (at(p, "(")) {
        node->kind = N_PAT_TUPLE_STRUCT;
        comma_list(p, node, "(", parse_pattern);
    } else if (at(p, "{")) {
        node->kind = N_PAT_STRUCT;
        comma_list(p, node, "{", field_pattern);
    }
    return finish(p, node);
}

static Node *list_pattern(Parser *p)
{
    Node *node = begin(p, at(p, "(") ? N_PAT_TUPLE : N_PAT_SLICE);
    bool comma = comma_list(p, node, p->token->text, parse_pattern);
    Node *only =
        node->kind == N_PAT_TUPLE && !comma && node->list.len == 1 ? node->list.at[0] : NULL;
    return only && only->kind != N_PAT_REST ? only : finish(p, node);
}

static Node *reference_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_REF);
    expect_char(p, '&');
    node->flags = flag_if(p, "mut", F_MUTABLE);
    node->pat = parse_single_pattern(p);
    return finish(p, node);
}

static Node *literal_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_LITERAL);
    node->lhs = parse_signed_literal(p);
    return at_range(p) ? range_pattern(p, node->lhs) : finish(p, node);
}

static Node *any_pattern(Parser *p)
{
    if (at_fragment(p, FRAGMENT_PAT))
        return inside_fragment(p, parse_pattern);
    if (eat(p, "_"))
        return begin_at(p, N_PAT_WILD, p->last);
    if (at_char(p, '&'))
        return reference_pattern(p);
    if (at(p, "(") || at(p, "["))
        return list_pattern(p);
    if (at_range(p))
        return range_pattern(p, NULL);
    if (at_value(p))
        return literal_pattern(p);
    if (at(p, "ref") || at(p, "mut") ||
        (token_is_name(p->token) && !token_is_any(peek(p, 1), ":: ( { ! .. ..= ...")))
        return binding(p);
    return path_pattern(p);
}

Node *parse_single_pattern(Parser *p)
{
    descend(p);
    return ascend(p, any_pattern(p));
}

/* pattern = |? single (| single)* */
Node *parse_pattern(Parser *p)
{
    eat(p, "|");
    Node *first = parse_single_pattern(p);
    if (!at(p, "|"))
        return first;
    Node *node = begin_at(p, N_PAT_OR, first->span);
    add(p, node, first);
    while (eat(p, "|"))
        add(p, node, parse_single_pattern(p));
    return finish(p, node);
}
