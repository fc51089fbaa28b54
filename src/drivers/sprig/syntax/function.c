/* Functions and their pointer types. */
#include "syntax/parser.h"

#define QUALIFIERS "const async unsafe safe"

static bool is_abi(const Token *token)
{
    return token->kind == TOKEN_STR || token_fragment(token) == FRAGMENT_LITERAL ||
           token_fragment(token) == FRAGMENT_EXPR;
}

/* Also when the qualifiers are out of order. */
bool at_function(const Parser *p)
{
    enum {
        MAX_QUALIFIERS = 8
    };
    const Token *token = p->source;
    for (int i = 0; i < MAX_QUALIFIERS; i++) {
        if (token_is(token, "extern") && is_abi(token + 1))
            token = token_skip(token + 1);
        else if (token_is_any(token, QUALIFIERS " extern"))
            token++;
        else if (token_is(token, "pub") && i > 0)
            return true;
        else
            break;
    }
    return token_is(token, "fn");
}

/* abi = (extern string?)? */
void parse_abi(Parser *p, Node *node)
{
    if (!eat(p, "extern"))
        return;

    node->flags |= F_EXTERN;
    if (is_abi(p->token))
        node->token = parse_signed_literal(p)->token;
}

static bool at_self(const Parser *p)
{
    int ahead = 0;
    if (at(p, "&")) {
        ahead++;
        if (peek(p, ahead)->kind == TOKEN_LIFETIME)
            ahead++;
    }
    if (token_is(peek(p, ahead), "mut"))
        ahead++;
    return token_is(peek(p, ahead), "self") && !token_is(peek(p, ahead + 1), "::");
}

static Node *self_type(Parser *p)
{
    Node *type = begin_at(p, N_TYPE_PATH, p->last);
    type->path = path_of_name(p, (Ident){.text = intern(p->session, "Self"), .span = p->last});
    return type;
}

/* self = & lifetime? mut? self | mut? self (: type)?
 * The short forms get the type that they stand for. */
static void self_parameter(Parser *p, Node *node)
{
    node->flags = F_SELF;
    if (at(p, "&")) {
        node->type = begin_after(p, N_TYPE_REF);
        if (at_lifetime(p))
            node->type->lifetime = parse_lifetime(p);

        node->pat = begin(p, N_PAT_BINDING);
        eat_flag(p, node->type, "mut", F_MUTABLE);
        node->pat->name = take_ident(p);
        node->type->type = self_type(p);
        return;
    }

    node->pat = begin(p, N_PAT_BINDING);
    eat_flag(p, node->pat, "mut", F_MUTABLE);
    node->pat->name = take_ident(p);
    if (eat(p, ":"))
        node->type = parse_type(p);
    else
        node->type = self_type(p);
}

/* Whether a `:` comes before the parameter ends, and before any generic arguments of a type. */
static bool has_pattern(const Parser *p)
{
    const Token *token = p->source;
    for (; token->kind != TOKEN_CLOSE && token->kind != TOKEN_END; token = token_skip(token)) {
        if (token_is(token, ":"))
            return true;
        if (token_is(token, ","))
            return false;
        if (token_is(token, "<") && token > p->source && !token_is(token - 1, "::"))
            return false;
    }
    return false;
}

static void parameter_type(Parser *p, Node *node)
{
    if (eat(p, "..."))
        node->flags = F_VARIADIC;
    else
        node->type = parse_type(p);

    if (at(p, "=")) {
        Span start = bump(p)->span;
        parse_expr(p);
        emit_error(p, span_join(start, p->last), "a parameter can't have a default");
    }
}

/* named-parameter = self | ... | pattern : (type | ...) */
static void named_parameter(Parser *p, Node *node)
{
    if (at_self(p)) {
        self_parameter(p, node);
        return;
    }

    if (!at(p, "...")) {
        node->pat = parse_pattern_without_bar(p);
        expect(p, ":");
    }
    parameter_type(p, node);
}

/* A parameter may be a type alone in a pointer type, and in a trait of 2015. */
static void maybe_named_parameter(Parser *p, Node *node)
{
    if (at_self(p) || has_pattern(p))
        named_parameter(p, node);
    else
        parameter_type(p, node);
}

static Node *recovering_parameter(Parser *p, PartRule *rule)
{
    Node *node = begin(p, N_PARAM);
    if (!recovering_element(p, node, rule)) {
        node_reset(node, N_PARAM);
        node->pat = begin_at(p, N_PAT_WILD, node->span);
        node->type = begin_at(p, N_TYPE_ERROR, node->span);
    }
    return finish(p, node);
}

static Node *strict_parameter(Parser *p)
{
    return recovering_parameter(p, named_parameter);
}

static Node *lenient_parameter(Parser *p)
{
    return recovering_parameter(p, maybe_named_parameter);
}

/* qualifiers = const? async? (unsafe | safe)? abi fn */
static void qualifiers(Parser *p, Node *item)
{
    eat_flag(p, item, "const", F_CONST);
    eat_flag(p, item, "async", F_ASYNC);
    if (item->flags & F_ASYNC && p->session->edition == 2015 && p->recovers)
        emit_error(p, p->last, "`async fn` needs edition 2018");
    eat_flag(p, item, "unsafe", F_UNSAFE);
    eat_flag(p, item, "safe", F_SAFE);
    parse_abi(p, item);

    if (at_any(p, QUALIFIERS) && token_is(peek(p, 1), "fn")) {
        emit_expecting(p, "`fn`");
        eat_flag(p, item, "const", F_CONST);
        eat_flag(p, item, "async", F_ASYNC);
        eat_flag(p, item, "unsafe", F_UNSAFE);
        eat_flag(p, item, "safe", F_SAFE);
    }
    expect(p, "fn");
}

/* function = qualifiers name generics ( parameter,* ) return-type where (block | ;) */
void parse_function(Parser *p, Node *item)
{
    /* A macro's output may be for a trait, and the library's source is of no one edition. */
    bool needs_names = p->recovers && (!p->in_trait || p->session->edition > 2015);
    bool needs_body = !p->in_trait;
    p->in_trait = false;

    item->kind = N_FN;
    qualifiers(p, item);
    item->name = expect_name(p);
    if (at(p, "::") && token_is(peek(p, 1), "<"))
        emit_error(p, bump(p)->span, "a definition's generics need no `::`");
    item->generics = parse_generics(p);

    if (!at(p, "("))
        emit_error(p, span_end(p->last), "function without a list of parameters");
    else
        comma_list(p, item, "(", needs_names ? strict_parameter : lenient_parameter);
    item->type = parse_return_type(p, parse_type);
    parse_where(p, item);
    if (eat(p, ";"))
        return;
    if (!needs_body && !at(p, "{") && !token_fragment(p->token)) {
        expect_semicolon(p);
        return;
    }
    if (at(p, "}")) {
        emit_expecting(p, "a body or `;`");
        return;
    }

    item->body = parse_block(p);
    item->attributes = item->body->attributes;
    item->body->attributes = (VfList){0};
}

/* fn-pointer = binder unsafe? abi fn ( parameter,* ) (-> type)? */
Node *parse_fn_pointer(Parser *p, Node *binder)
{
    Node *node = begin(p, N_TYPE_FN);
    node->generics = binder;
    while (at_any(p, "const async unsafe")) {
        if (eat(p, "unsafe"))
            node->flags = F_UNSAFE;
        else
            emit_error(p, bump(p)->span, "a fn pointer type can't be `const` or `async`");
    }
    parse_abi(p, node);
    expect(p, "fn");
    if (at(p, "<"))
        fail_unknown(p, "generics of a fn pointer type");

    comma_list(p, node, "(", lenient_parameter);
    if (eat(p, "->"))
        node->type = parse_type_without_plus(p);
    return finish(p, node);
}
