/* Functions and their pointer types. */
#include "syntax/parser.h"

static bool is_abi(const Token *token)
{
    return token->kind == TOKEN_STR || token_fragment(token) == FRAGMENT_LITERAL ||
           token_fragment(token) == FRAGMENT_EXPR;
}

bool at_function(const Parser *p)
{
    const Token *token = p->source;
    while (token_is_any(token, "const async unsafe safe"))
        token++;
    if (token_is(token, "extern"))
        token = is_abi(token + 1) ? token_skip(token + 1) : token + 1;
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
    int ahead = at(p, "&");
    ahead += ahead && peek(p, ahead)->kind == TOKEN_LIFETIME;
    ahead += token_is(peek(p, ahead), "mut");
    return token_is(peek(p, ahead), "self") && !token_is(peek(p, ahead + 1), "::");
}

/* self = & lifetime? mut? self | mut? self (: type)?
 * The short forms get the type that they stand for. */
static Node *self_parameter(Parser *p)
{
    Node *node = begin(p, N_PARAM);
    Node *reference = eat(p, "&") ? begin_at(p, N_TYPE_REF, p->last) : NULL;
    if (reference && p->token->kind == TOKEN_LIFETIME)
        reference->lhs = parse_lifetime(p);
    node->flags = F_SELF;
    node->pat = begin(p, N_PAT_BINDING);
    (reference ? reference : node->pat)->flags = flag_if(p, "mut", F_MUTABLE);
    node->pat->name = take_ident(p);
    if (!reference && eat(p, ":")) {
        node->type = parse_type(p);
        return finish(p, node);
    }
    Node *self_type = begin_at(p, N_TYPE_PATH, p->last);
    self_type->path = path_of_name(p, (Ident){intern(p->session, "Self"), p->last});
    if (reference)
        reference->type = self_type;
    node->type = reference ? reference : self_type;
    return finish(p, node);
}

/* A parameter may be a type alone, in a pointer type or in a trait of 2015. */
static bool has_pattern(const Parser *p)
{
    const Token *token = p->source;
    for (; token->kind != TOKEN_CLOSE && token->kind != TOKEN_END; token = token_skip(token)) {
        if (token_is(token, ":"))
            return true;
        if (token_is(token, ",") ||
            (token_is(token, "<") && token > p->source && !token_is(token - 1, "::")))
            return false;
    }
    return false;
}

/* parameter = self | (pattern :)? (type | ...) */
static Node *parameter(Parser *p)
{
    if (at_self(p))
        return self_parameter(p);
    Node *node = begin(p, N_PARAM);
    if (has_pattern(p)) {
        node->pat = parse_single_pattern(p);
        expect(p, ":");
    }
    node->flags = flag_if(p, "...", F_VARIADIC);
    node->type = node->flags ? NULL : parse_type(p);
    return finish(p, node);
}

/* function = const? async? (unsafe | safe)? abi fn name generics ( parameter,* ) (-> type)? where
 *            (block | ;) */
void parse_function(Parser *p, Node *item)
{
    item->kind = N_FN;
    item->flags |= flag_if(p, "const", F_CONST);
    item->flags |= flag_if(p, "async", F_ASYNC);
    item->flags |= flag_if(p, "unsafe", F_UNSAFE);
    item->flags |= flag_if(p, "safe", F_SAFE);
    parse_abi(p, item);
    expect(p, "fn");
    item->name = expect_name(p);
    item->generics = parse_generics(p);
    comma_list(p, item, "(", parameter);
    item->type = eat(p, "->") ? parse_type(p) : NULL;
    parse_where(p, item);
    if (eat(p, ";"))
        return;
    item->body = parse_block(p);
    item->attributes = item->body->attributes;
    item->body->attributes = (VfList){0};
}

/* fn-pointer = binder unsafe? abi fn ( parameter,* ) (-> type)? */
Node *parse_fn_pointer(Parser *p, Node *binder)
{
    Node *node = begin(p, N_TYPE_FN);
    node->generics = binder;
    node->flags = flag_if(p, "unsafe", F_UNSAFE);
    parse_abi(p, node);
    expect(p, "fn");
    comma_list(p, node, "(", parameter);
    node->type = eat(p, "->") ? parse_type_without_plus(p) : NULL;
    return finish(p, node);
}
