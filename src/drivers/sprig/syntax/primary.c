/* Expressions that start with their own token: literals, paths and brackets. */
#include "syntax/parser.h"

static bool is_plain_literal(const Token *token)
{
    return token_is_literal(token) || token_is(token, "true") || token_is(token, "false");
}

static bool wraps_literal(const Token *token)
{
    return token_fragment(token) == FRAGMENT_EXPR || token_fragment(token) == FRAGMENT_LITERAL;
}

/* An `expr` fragment that holds only a literal is one too. */
bool starts_literal(const Token *token)
{
    if (token_fragment(token) != FRAGMENT_EXPR)
        return is_plain_literal(token) || token_is(token, "-") || wraps_literal(token);

    const Token *inner = token;
    while (wraps_literal(inner) || token_is(inner, "-"))
        inner++;
    if (!is_plain_literal(inner))
        return false;

    const Token *end = token_skip(token);
    for (inner++; inner < end; inner++)
        if (inner->kind != TOKEN_CLOSE)
            return false;
    return true;
}

static Node *literal(Parser *p)
{
    if (wraps_literal(p->token))
        return inside_fragment(p, parse_expr);
    if (!is_plain_literal(p->token))
        fail_expecting(p, "a literal");

    Node *node = begin(p, N_LITERAL);
    node->token = bump(p);
    return node;
}

/* signed-literal = -? literal */
Node *parse_signed_literal(Parser *p)
{
    if (!at(p, "-"))
        return literal(p);

    Node *node = begin(p, N_UNARY);
    node->name = take_ident(p);
    node->operand = literal(p);
    return finish(p, node);
}

/* field-value = field-name : expr | name */
static Node *field_value(Parser *p)
{
    Node *node = begin(p, N_FIELD_VALUE);
    if (token_is_any(peek(p, 1), ": =")) {
        node->name = parse_field_name(p);
        if (at(p, "="))
            emit_expecting(p, "`:`");
        bump(p);
        node->operand = parse_expr(p);
        return finish(p, node);
    }

    if (!token_is_name(p->token))
        fail_expecting(p, "a field");
    node->name = take_ident(p);
    node->operand = begin_at(p, N_NAME, node->name.span);
    node->operand->path = path_of_name(p, node->name);
    return finish(p, node);
}

/* base = .. expr?
 * Only the left side of an assignment may lack the expression. */
static void struct_base(Parser *p, Node *node)
{
    Span dots = bump(p)->span;
    if (at_end(p)) {
        node->base = begin_at(p, N_UNDERSCORE, dots);
        return;
    }

    node->base = parse_expr(p);
    if (at(p, ","))
        fail_with(p, span_join(dots, p->last), "the base must come last, without a comma");
    if (!at_end(p))
        fail_expecting(p, "`}`");
}

static void field_value_and_comma(Parser *p, Node *node)
{
    add(p, node, parse_with_attributes(p, field_value));
    if (!at_end(p) && !at(p, ","))
        fail_expecting(p, "`,`");
}

/* struct-fields = field-value,* base? */
static void struct_fields(Parser *p, Node *node)
{
    while (!at_end(p) && !at(p, "..")) {
        Ident name = {.text = p->token->text, .span = p->token->span};
        bool is_named = token_is_name(p->token) && token_is(peek(p, 1), ":");
        guint count = node->list.len;

        /* A field whose value is in error is not also missing. */
        bool is_whole = recovering_element(p, node, field_value_and_comma);
        if (!is_whole && is_named && node->list.len == count) {
            Node *field = begin_at(p, N_FIELD_VALUE, name.span);
            field->name = name;
            field->operand = begin_at(p, N_ERROR, name.span);
            add(p, node, field);
        }
        eat(p, ",");
    }
    if (at(p, ".."))
        struct_base(p, node);
}

/* Whether the braces that come next hold `name: x,` or `name,`, and so can't be a block. */
static bool at_certain_struct_literal(const Parser *p)
{
    if (!at(p, "{") || !token_is_name(peek(p, 1)))
        return false;
    return token_is_any(peek(p, 2), ", :");
}

/* path-expr = path | macro-call | path { struct-fields } */
static Node *path_expr(Parser *p, ExprPlace place)
{
    Node *node = begin(p, N_NAME);
    node->path = parse_path(p, PATH_EXPR);
    if (at_macro_arguments(p))
        return parse_macro_call(p, node->path);
    if (at(p, "#") && node->path->list.len == 1 && token_is(p->source - 1, "builtin"))
        fail_unknown(p, "`builtin #`");

    bool is_misplaced = place == IN_CONDITION && p->recovers && at_certain_struct_literal(p);
    if (!at(p, "{") || (place == IN_CONDITION && !is_misplaced))
        return finish(p, node);

    node->kind = N_STRUCT_LITERAL;
    if (!recovering_group(p, node, "{", struct_fields))
        node_reset(node, N_ERROR);
    finish(p, node);
    if (is_misplaced)
        emit_error(p, node->span, "a struct literal needs parentheses here");
    return node;
}

/* An error in an expression is blamed with its parentheses. */
static void widen_to_parentheses(Node *inner, Span whole)
{
    while (inner->span.mark == whole.mark) {
        inner->span = whole;
        if (inner->kind != N_PAREN)
            return;
        inner = inner->operand;
    }
}

static void tuple_elements(Parser *p, Node *node)
{
    bool ends_with_comma = comma_separated(p, node, parse_expr);
    if (ends_with_comma || node->list.len != 1)
        return;

    node->kind = N_PAREN;
    node->operand = node->list.at[0];
    node->list.len = 0;
}

/* parenthesized = ( expr ) | ( expr,* ) */
static Node *parenthesized(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin(p, N_TUPLE);
    if (!recovering_group(p, node, "(", tuple_elements))
        node_reset(node, N_ERROR);

    finish(p, node);
    if (node->kind == N_PAREN)
        widen_to_parentheses(node->operand, node->span);
    return node;
}

/* array = [ expr,* ] | [ expr ; expr ] */
static Node *array(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin_after(p, N_ARRAY);
    if (eat(p, "]"))
        return finish(p, node);

    Node *first = parse_expr(p);
    if (eat(p, ";")) {
        node->kind = N_REPEAT;
        node->operand = first;
        node->length = parse_expr(p);
    } else {
        add(p, node, first);
        if (eat(p, ","))
            comma_separated(p, node, parse_expr);
    }
    expect(p, "]");
    finish(p, node);

    if (at(p, "::") && p->recovers) {
        emit_error(p, node->span, "a type needs angle brackets before `::`");
        parse_path(p, PATH_EXPR);
        node_reset(node, N_ERROR);
    }
    return node;
}

/* `for <` starts a closure's binder, unless it starts a pattern such as `<T>::X`. */
static Node *for_expr(Parser *p, ExprPlace place)
{
    const Token *second = peek(p, 2);
    bool may_be_generics = second->kind == TOKEN_LIFETIME || token_is_any(second, "> const #") ||
                           (token_is_name(second) && token_is_any(peek(p, 3), ", :"));
    if (token_is(peek(p, 1), "<") && may_be_generics)
        return parse_closure_or_block(p, place);
    return parse_loop(p, place);
}

static Node *underscore(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    return begin_after(p, N_UNDERSCORE);
}

/* try-block = try block */
static Node *try_block(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    Node *node = begin_after(p, N_UNSTABLE);
    if (at_macro_arguments(p)) {
        bump(p);
        skip_tree(p);
        node->kind = N_ERROR;
        emit_error(p, finish(p, node)->span, "`try` is a keyword: write `?` or `r#try!`");
        return node;
    }
    if (!at(p, "{"))
        fail_unknown(p, "`try` without a block");

    parse_block(p);
    node->name.text = "`try` blocks are unstable";
    node->operand = begin_at(p, N_ERROR, p->last);
    return finish(p, node);
}

/* unstable-jump = do yeet expr? | become expr */
static Node *unstable_jump(Parser *p, ExprPlace place)
{
    Node *node = begin(p, N_ERROR);
    if (eat(p, "do") && !at(p, "yeet"))
        fail_unknown(p, "`do` expression");
    bump(p);
    if (starts_expr(p->token))
        parse_expr_in(p, place);

    gate_syntax(p, finish(p, node)->span, "this kind of expression is unstable");
    return node;
}

static Node *unstable_expr(Parser *p, G_GNUC_UNUSED ExprPlace place)
{
    fail_unknown(p, vf_arena_printf(p->session->arena, "`%s` expression", p->token->text));
}

static const struct {
    const char *first;
    Node *(*parse)(Parser *p, ExprPlace place);
} forms[] = {
    {"(", parenthesized},
    {"[", array},
    {"{ | || move unsafe const async", parse_closure_or_block},
    {"if", parse_if},
    {"let", parse_let_condition},
    {"match", parse_match},
    {"loop while", parse_loop},
    {"for", for_expr},
    {"return break continue", parse_jump},
    {"_", underscore},
    {"try", try_block},
    {"become do", unstable_jump},
    {"await box gen static use yield", unstable_expr},
};

Node *parse_primary(Parser *p, ExprPlace place)
{
    if (starts_path(p->token))
        return path_expr(p, place);
    if (at_fragment(p, FRAGMENT_BLOCK))
        return parse_block(p);
    if (at_fragment(p, FRAGMENT_EXPR) || starts_literal(p->token))
        return literal(p);
    if (at_lifetime(p))
        return parse_labelled(p, place);

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (at_any(p, forms[i].first))
            return forms[i].parse(p, place);

    if (at(p, ".") && peek(p, 1)->kind == TOKEN_INT) {
        Node *node = begin_after(p, N_ERROR);
        bump(p);
        emit_error(p, finish(p, node)->span, "a float needs a digit before its point");
        return node;
    }
    fail_expecting(p, "an expression");
}
