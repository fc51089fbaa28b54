/* Each trim_ function takes the first token of a construct, writes what is kept of it, and returns
 * the first token that it has not dealt with. */
#include "metadata/trim.h"

#include "syntax/parse.h"

/* How long a const's value or a dependency's `const fn` may be, and still be kept. Every run
 * reads some of the standard library's, with all that they name. */
enum {
    MAX_STANDARD_BODY_TOKENS = 64,
    MAX_BODY_TOKENS = 2000,
};

/* Portable SIMD and backtraces: large, and never named by stable code. What they hold is unknown.
 */
static const char LEFT_OUT_MODULES[] = "core_simd std_float backtrace_rs";

static const char KEPT_ATTRIBUTES[] =
    "lang unstable fundamental non_exhaustive repr macro_export prelude_import deprecated must_use "
    "rustc_builtin_macro rustc_diagnostic_item rustc_paren_sugar rustc_reservation_impl "
    "rustc_skip_during_method_dispatch rustc_deny_explicit_impl rustc_dyn_incompatible_trait "
    "rustc_do_not_implement_via_object rustc_coinductive rustc_intrinsic "
    "rustc_legacy_const_generics target_feature";

typedef struct {
    Session *session;
    TokenBuffer *out;
    const char *dollar_crate; /* what stands for `$crate` */
    bool is_standard;         /* the crate may have unstable syntax */
} Trimmer;

static void put(Trimmer *trimmer, TokenKind kind, const char *text)
{
    token_buffer_push(trimmer->out, (Token){.kind = kind, .text = intern(trimmer->session, text)});
}

static void put_empty_block(Trimmer *trimmer)
{
    put(trimmer, TOKEN_OPEN, "{");
    put(trimmer, TOKEN_CLOSE, "}");
}

/* Returns `end`. */
static const Token *copy(Trimmer *trimmer, const Token *token, const Token *end)
{
    while (token < end) {
        if (token_is(token, "$") && token_is(token + 1, "crate")) {
            put(trimmer, TOKEN_IDENT, trimmer->dollar_crate);
            token += 2;
        } else {
            token_buffer_push(trimmer->out, *token);
            token++;
        }
    }
    return end;
}

static const Token *copy_tree(Trimmer *trimmer, const Token *token)
{
    return copy(trimmer, token, token_skip(token));
}

static bool ends_item(const Token *token)
{
    return token->kind == TOKEN_CLOSE || token->kind == TOKEN_END || token_is(token, ";");
}

/* Braces around a const argument are no body. */
static bool opens_body(const Token *token)
{
    return token_is(token, "{") && !token_is_any(token_skip(token), "> >> ,");
}

/* The braces that end an item, or else its `;`. */
static const Token *find_body(const Token *token)
{
    while (!ends_item(token) && !opens_body(token))
        token = token_skip(token);
    return token;
}

/* The first of these tokens that is outside all delimiters, or else the item's end. */
static const Token *find_in_item(const Token *token, const char *texts)
{
    while (!ends_item(token) && !token_is_any(token, texts))
        token = token_skip(token);
    return token;
}

static bool has_token(const Token *begin, const Token *end, const char *texts)
{
    for (const Token *token = begin; token < end; token++) {
        if (token_is_any(token, texts))
            return true;
    }
    return false;
}

/* # !? [ name … ] */
static const Token *trim_attribute(Trimmer *trimmer, const Token *token)
{
    const Token *open = token + 1;
    if (token_is(open, "!"))
        open++;

    const Token *end = token_skip(open);
    if (token_is_any(open + 1, KEPT_ATTRIBUTES))
        copy(trimmer, token, end);
    return end;
}

/* Keeps an expression that evaluation may need, if it is short and has only stable syntax. Else an
 * empty block stands for it. */
static const Token *trim_const_body(Trimmer *trimmer, const Token *begin, const Token *end)
{
    int limit = trimmer->is_standard ? MAX_STANDARD_BODY_TOKENS : MAX_BODY_TOKENS;
    TokenRange tokens = {.begin = begin, .end = end};
    const char *problem = NULL;

    bool is_plain = end - begin <= limit && !has_token(begin, end, "impl macro_rules");
    if (is_plain && parse(trimmer->session, SYNTAX_EXPR, tokens, &problem))
        return copy(trimmer, begin, end);

    put_empty_block(trimmer);
    return end;
}

/* const unsafe? fn */
static bool is_const_fn(const Token *fn, const Token *previous)
{
    if (token_is(previous, "unsafe") && token_is(fn - 1, "unsafe"))
        previous = fn - 2;
    return token_is(previous, "const");
}

static const Token *trim_function(Trimmer *trimmer, const Token *token, bool is_const)
{
    const Token *body = find_body(token);
    copy(trimmer, token, body);
    if (ends_item(body))
        return body;
    if (is_const && !trimmer->is_standard)
        return trim_const_body(trimmer, body, token_skip(body));

    put_empty_block(trimmer);
    return token_skip(body);
}

/* As a derive writes it: `const _: () = { impl … };` */
static bool is_block_with_impl(const Token *value)
{
    if (!token_is(value, "{"))
        return false;

    for (const Token *token = value + 1; token->kind != TOKEN_CLOSE; token = token_skip(token)) {
        if (token_is(token, "impl"))
            return true;
    }
    return false;
}

static const Token *trim_constant(Trimmer *trimmer, const Token *token)
{
    const Token *equals = find_in_item(token, "=");
    if (ends_item(equals))
        return copy(trimmer, token, equals);

    const Token *value = copy(trimmer, token, equals + 1);
    if (!trimmer->is_standard && is_block_with_impl(value))
        return value;

    const Token *end = find_in_item(value, ";");
    if (token_is(token, "const"))
        return trim_const_body(trimmer, value, end);

    put_empty_block(trimmer);
    return end;
}

/* `macro name(…) {…}` and `macro name {…, …}` get the rules that `macro_rules!` would have. */
static const Token *trim_macro_item(Trimmer *trimmer, const Token *token)
{
    const Token *after_name = copy(trimmer, token, token + 2);
    const Token *body = find_body(token);
    put(trimmer, TOKEN_OPEN, "{");

    bool has_one_rule = body != after_name;
    if (has_one_rule) {
        copy(trimmer, after_name, body);
        put(trimmer, TOKEN_PUNCT, "=>");
        copy_tree(trimmer, body);
    } else {
        for (const Token *part = body + 1; part->kind != TOKEN_CLOSE; part = token_skip(part)) {
            if (token_is(part, ","))
                put(trimmer, TOKEN_PUNCT, ";");
            else
                copy_tree(trimmer, part);
        }
    }

    put(trimmer, TOKEN_CLOSE, "}");
    return token_skip(body);
}

static bool starts_left_out_module(const Token *token)
{
    return token_is(token, "mod") && token_is_any(token + 1, LEFT_OUT_MODULES) &&
           token_is(token + 2, "{");
}

/* A macro call that is never expanded leaves the module open. */
static const Token *trim_left_out_module(Trimmer *trimmer, const Token *token)
{
    const Token *open = token + 2;
    copy(trimmer, token, open + 1);
    put(trimmer, TOKEN_IDENT, "left_out");
    put(trimmer, TOKEN_PUNCT, "!");
    put_empty_block(trimmer);
    put(trimmer, TOKEN_CLOSE, "}");
    return token_skip(open);
}

/* `u32 is 0..=9` is a `u32` to other crates. */
static bool starts_type_pattern(const Token *token, const Token *previous)
{
    bool follows_type = token_is_name(previous) || token_is(previous, ")");
    return token_is(token, "is") && follows_type && !token_is(token + 1, "::");
}

/* An impl for a pattern type is not one for its base, so it becomes one for a type of no name. */
static const Token *trim_impl(Trimmer *trimmer, const Token *token)
{
    const Token *body = find_body(token);
    copy(trimmer, token, token + 1);
    if (!has_token(token, body, "is"))
        return token + 1;

    put(trimmer, TOKEN_IDENT, "left_out");
    put_empty_block(trimmer);
    return token_skip(body);
}

static bool starts_macro_rules(const Token *token)
{
    return token_is(token, "macro_rules") && token_is(token + 1, "!") &&
           token[2].kind == TOKEN_IDENT;
}

/* The token is followed by a name. */
static bool starts_constant(const Token *token, const Token *previous)
{
    if (token_is(token, "static"))
        return true;

    bool is_generic_parameter = token_is_any(previous, "< ,");
    return token_is(token, "const") && token_is(token + 2, ":") && !is_generic_parameter;
}

static const Token *trim_next(Trimmer *trimmer, const Token *token, const Token *previous)
{
    const Token *next = token + 1;
    if (token_is(token, "#") && token_is_any(next, "! ["))
        return trim_attribute(trimmer, token);
    if (token->kind != TOKEN_IDENT)
        return copy(trimmer, token, next);
    if (starts_macro_rules(token))
        return copy(trimmer, token, token_skip(token + 3));

    if (trimmer->is_standard) {
        if (starts_type_pattern(token, previous))
            return find_in_item(token, ",");
        if (token_is(token, "impl"))
            return trim_impl(trimmer, token);
        if (starts_left_out_module(token))
            return trim_left_out_module(trimmer, token);
    }

    if (next->kind == TOKEN_IDENT) {
        if (token_is(token, "fn"))
            return trim_function(trimmer, token, is_const_fn(token, previous));
        if (token_is(token, "macro"))
            return trim_macro_item(trimmer, token);
        if (starts_constant(token, previous))
            return trim_constant(trimmer, token);
    }
    return copy(trimmer, token, next);
}

const Token *trim_tokens(Session *session, const Token *tokens, const char *link_name)
{
    g_auto(TokenBuffer) out = token_buffer_new();
    Trimmer trimmer = {
        .session = session,
        .out = &out,
        .dollar_crate = vf_arena_printf(session->arena, "$%s", link_name),
        .is_standard = !session->library,
    };

    const Token *token = tokens;
    while (token->kind != TOKEN_END) {
        Token previous = *token;
        if (out.tokens->len > 0)
            previous = g_array_index(out.tokens, Token, out.tokens->len - 1);
        token = trim_next(&trimmer, token, &previous);
    }
    return token_buffer_finish(&out, session->arena);
}
