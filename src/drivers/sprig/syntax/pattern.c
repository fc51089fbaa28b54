/* Patterns. */
#include "syntax/parser.h"

bool starts_pattern(const Token *token)
{
    switch (token_fragment(token)) {
    case FRAGMENT_NONE:
        return token->kind == TOKEN_IDENT || token_is_literal(token) ||
               token_is_any(token, "( [ & && - .. ... ..= :: < <<");
    case FRAGMENT_BLOCK:
    case FRAGMENT_ITEM:
    case FRAGMENT_STMT:
    case FRAGMENT_VIS:
        return false;
    default:
        return true;
    }
}

static bool at_range(const Parser *p)
{
    return at_any(p, ".. ..= ...");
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

/* end = -? literal | path */
static Node *range_end(Parser *p)
{
    if (at_value(p))
        return parse_signed_literal(p);
    if (starts_path(p->token))
        return name_of(p, parse_path(p, PATH_PATTERN));
    return NULL;
}

/* range = end? (.. | ..= | ...) end? */
static Node *range_pattern(Parser *p, Node *low)
{
    const Token *dots = bump(p);
    Node *node = begin_at(p, N_PAT_RANGE, low ? low->span : dots->span);
    node->lhs = low;
    node->rhs = range_end(p);

    if (!low && !node->rhs)
        node->kind = N_PAT_REST;
    if (token_is(dots, ".."))
        return finish(p, node);

    if (node->rhs)
        node->flags = F_INCLUSIVE;
    else
        emit_error(p, dots->span, "inclusive range with no end");
    if (!low && node->rhs && token_is(dots, "..."))
        emit_error(p, dots->span, "a range with no start can't use `...`");
    return finish(p, node);
}

static bool at_plain_binding(const Parser *p)
{
    return p->token->kind == TOKEN_IDENT && !at_any(p, "_ mut ref box") &&
           !token_is_any(peek(p, 1), "( { :: !");
}

/* Returns whether the pattern has any binding. */
static bool make_bindings_mutable(Node *pattern)
{
    bool has_binding = pattern->kind == N_PAT_BINDING && !(pattern->flags & F_BY_REF);
    if (has_binding)
        pattern->flags |= F_MUTABLE;
    if (pattern->pat && make_bindings_mutable(pattern->pat))
        has_binding = true;
    EACH (Node, element, pattern->list)
        if (make_bindings_mutable(element))
            has_binding = true;
    return has_binding;
}

/* What follows a `mut` that is not before a name. */
static Node *misplaced_mut(Parser *p, Span keyword)
{
    if (at_any(p, "mut ref") || token_fragment(p->token))
        fail_unknown(p, "`mut` before `mut`, `ref` or a fragment");

    Span start = p->token->span;
    Node *pattern = parse_single_pattern(p);
    Span span = span_join(keyword, p->last);
    bool has_binding = make_bindings_mutable(pattern);
    if (!has_binding)
        span.hi = start.lo;
    emit_error(p, span, "`mut` must be right before a name");
    return pattern;
}

/* binding = ref? mut? name (@ pattern)? */
static Node *binding(Parser *p)
{
    Node *node = begin(p, N_PAT_BINDING);
    eat_flag(p, node, "ref", F_BY_REF);
    eat_flag(p, node, "mut", F_MUTABLE);
    if (node->flags == F_MUTABLE && !at_plain_binding(p))
        return misplaced_mut(p, node->span);
    if (node->flags && p->token->kind == TOKEN_IDENT && token_is(peek(p, 1), "("))
        fail_expecting(p, "a name, not a variant");

    node->name = expect_name(p);
    if (eat(p, "@"))
        node->pat = parse_single_pattern(p);
    return finish(p, node);
}

/* box-pattern = box pattern */
static Node *box_pattern(Parser *p)
{
    Node *node = begin_after(p, N_UNSTABLE);
    node->name.text = "box patterns are unstable";
    node->pat = parse_single_pattern(p);
    return finish(p, node);
}

/* field = .. | field-name : pattern | box? binding */
static Node *field_pattern(Parser *p)
{
    if (at_any(p, "... _"))
        emit_expecting(p, "a field or `..`");
    if (at_any(p, ".. ... _")) {
        Node *rest = begin_after(p, N_PAT_REST);
        if (at(p, ","))
            emit_expecting(p, "`}` after `..`");
        return rest;
    }

    Node *node = begin(p, N_PAT_FIELD);
    if (token_is(peek(p, 1), ":")) {
        node->name = parse_field_name(p);
        bump(p);
        node->pat = parse_pattern(p);
    } else if (at(p, "box")) {
        node->pat = box_pattern(p);
        node->name = node->pat->pat->name;
        if (node->pat->pat->kind != N_PAT_BINDING)
            fail_unknown(p, "box pattern in a field");
    } else {
        node->pat = binding(p);
        node->name = node->pat->name;
    }
    return finish(p, node);
}

static void field_patterns(Parser *p, Node *node)
{
    while (!at_end(p)) {
        add(p, node, parse_with_attributes(p, field_pattern));
        if (!at_end(p))
            expect(p, ",");
    }
}

/* struct-pattern = path { field,* } */
static void struct_pattern(Parser *p, Node *node)
{
    node->kind = N_PAT_STRUCT;
    if (recovering_group(p, node, "{", field_patterns))
        return;

    p->session->lost_syntax = true;
    node->list.len = 0;
    add(p, node, begin_at(p, N_PAT_REST, p->last));
}

/* path-pattern = path | macro-call | range | path ( pattern,* ) | struct-pattern */
static Node *path_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_PATH);
    node->path = parse_path(p, PATH_PATTERN);
    if (at_macro_arguments(p))
        return parse_macro_call(p, node->path);
    if (at_range(p))
        return range_pattern(p, name_of(p, node->path));

    if (at(p, "(")) {
        node->kind = N_PAT_TUPLE_STRUCT;
        comma_list(p, node, "(", parse_pattern);
    } else if (at(p, "{")) {
        struct_pattern(p, node);
    }
    return finish(p, node);
}

/* tuple-pattern = ( pattern,* ) */
static Node *tuple_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_TUPLE);
    bool ends_with_comma = comma_list(p, node, "(", parse_pattern);
    if (!ends_with_comma && node->list.len == 1) {
        Node *only = node->list.at[0];
        if (only->kind != N_PAT_REST)
            return only;
    }
    return finish(p, node);
}

/* slice-pattern = [ pattern,* ] */
static Node *slice_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_SLICE);
    comma_list(p, node, "[", parse_pattern);
    return finish(p, node);
}

/* Whether the range that starts here is neither in parentheses nor of the old form `a...b`. */
static bool is_bare_range(const Token *token)
{
    if (token_is(token, "("))
        return false;

    while (token->kind != TOKEN_END && !token_is_any(token, ".. ..= ..."))
        token++;
    return !token_is(token, "...");
}

/* reference-pattern = & mut? pattern */
static Node *reference_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_REF);
    expect_char(p, '&');
    if (at_lifetime(p))
        emit_error(p, bump(p)->span, "a pattern can't have a lifetime");
    eat_flag(p, node, "mut", F_MUTABLE);

    const Token *first = p->source;
    node->pat = parse_single_pattern(p);
    if (p->recovers && node->pat->kind == N_PAT_RANGE && is_bare_range(first))
        emit_error(p, node->pat->span, "this range needs parentheses");
    return finish(p, node);
}

/* literal-pattern = -? literal | range */
static Node *literal_pattern(Parser *p)
{
    Node *node = begin(p, N_PAT_LITERAL);
    node->operand = parse_signed_literal(p);
    if (at_range(p))
        return range_pattern(p, node->operand);
    return finish(p, node);
}

static bool at_binding(const Parser *p)
{
    if (at(p, "ref") || at(p, "mut"))
        return true;
    if (p->token->kind != TOKEN_IDENT || token_is_any(peek(p, 1), ":: ( { ! .. ..= ..."))
        return false;
    return !p->token->reserved || !at_any(p, "self Self super crate in");
}

static Node *any_pattern(Parser *p)
{
    if (at_fragment(p, FRAGMENT_PAT))
        return inside_fragment(p, parse_pattern);
    if (at(p, "_"))
        return begin_after(p, N_PAT_WILD);
    if (at_char(p, '&'))
        return reference_pattern(p);
    if (at(p, "("))
        return tuple_pattern(p);
    if (at(p, "["))
        return slice_pattern(p);
    if (at_range(p))
        return range_pattern(p, NULL);
    if (at_value(p))
        return literal_pattern(p);
    if (at(p, "box") && starts_pattern(peek(p, 1)))
        return box_pattern(p);
    if (at(p, "!"))
        fail_unknown(p, "never pattern");
    if (at(p, "const") && token_is(peek(p, 1), "{")) {
        Node *node = begin_after(p, N_PAT_WILD);
        emit_error(p, parse_block(p)->span, "a const block is not a pattern");
        return node;
    }
    if (at(p, "let") && starts_pattern(peek(p, 1)))
        emit_error(p, bump(p)->span, "expected a pattern, not `let`");
    if (at_binding(p))
        return binding(p);
    if (!starts_path(p->token) && !token_fragment(p->token))
        fail_expecting(p, "a pattern");
    return path_pattern(p);
}

Node *parse_single_pattern(Parser *p)
{
    descend(p);
    Node *pattern = any_pattern(p);
    ascend(p);

    if (!p->recovers)
        return pattern;
    if (at(p, "<") && (pattern->kind == N_PAT_BINDING || pattern->kind == N_PAT_PATH))
        fail_with(p, p->token->span, "generic arguments in a pattern need `::`");
    if (at_any(p, ". + - * / as ?"))
        fail_unknown(p, "expression in a pattern");
    if (eat(p, "@")) {
        descend(p);
        parse_single_pattern(p);
        ascend(p);
        emit_error(p, span_join(pattern->span, p->last), "only a binding can come before `@`");
        p->session->lost_syntax = true;
    }
    return pattern;
}

/* pattern = |? single (| single)* */
Node *parse_pattern(Parser *p)
{
    eat(p, "|");
    Node *first = parse_single_pattern(p);
    if (!at(p, "|") && !(p->recovers && at(p, "||")))
        return first;

    Node *node = begin_at(p, N_PAT_OR, first->span);
    add(p, node, first);
    while (at_any(p, "| ||")) {
        if (at(p, "||"))
            emit_expecting(p, "`|` between alternatives");
        bump(p);

        if (at_end(p) || at_any(p, "=> if = ; : ,")) {
            emit_error(p, p->last, "a pattern can't end with `|`");
            break;
        }
        add(p, node, parse_single_pattern(p));
    }
    return finish(p, node);
}

Node *parse_pattern_without_bar(Parser *p)
{
    if (!p->recovers)
        return parse_single_pattern(p);

    Span start = p->token->span;
    Node *pattern = parse_pattern(p);
    bool is_bare = pattern->span.hi == p->last.hi;
    if (pattern->kind == N_PAT_OR && pattern->list.len > 1 && is_bare)
        emit_error(p, span_join(start, p->last), "these alternatives need parentheses");
    return pattern;
}
