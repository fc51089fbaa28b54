/* Cuts an expanded crate down to what other crates can depend on. Doing so before parsing saves
 * time, and spares the parser the unstable syntax in the library's bodies. */
#include "metadata/snapshot.h"

enum {
    MAX_CONST_TOKENS = 64
};

/* Processor intrinsics and portable SIMD: large, and seldom named. What they hold is unknown. */
static const char left_out_modules[] = "core_arch core_simd std_float backtrace_rs";

static const char kept_attributes[] =
    "lang unstable fundamental non_exhaustive repr macro_export prelude_import deprecated "
    "rustc_builtin_macro rustc_diagnostic_item rustc_paren_sugar rustc_reservation_impl "
    "rustc_skip_during_method_dispatch rustc_deny_explicit_impl rustc_dyn_incompatible_trait "
    "rustc_do_not_implement_via_object rustc_coinductive rustc_intrinsic";

typedef struct {
    Session *session;
    TokenBuffer *out;
    Symbol crate; /* what stands for `$crate` */
    bool is_standard;
} Trimmer;

static void put(Trimmer *t, TokenKind kind, const char *text)
{
    token_buffer_push(t->out, (Token){.kind = kind, .text = intern(t->session, text)});
}

static void put_empty_block(Trimmer *t)
{
    put(t, TOKEN_OPEN, "{");
    put(t, TOKEN_CLOSE, "}");
}

static const Token *copy(Trimmer *t, const Token *token, const Token *end)
{
    for (; token < end; token++) {
        if (token_is(token, "$") && token_is(token + 1, "crate")) {
            put(t, TOKEN_IDENT, t->crate);
            token++;
        } else {
            token_buffer_push(t->out, *token);
        }
    }
    return end;
}

static bool is_end(const Token *token)
{
    return token->kind == TOKEN_CLOSE || token->kind == TOKEN_END || token_is(token, ";");
}

/* The braces that end an item, or else its `;`. Braces around a const argument don't count. */
static const Token *body_of(const Token *token)
{
    while (!is_end(token) && !(token_is(token, "{") && !token_is_any(token_skip(token), "> >> ,")))
        token = token_skip(token);
    return token;
}

static const Token *trim_attribute(Trimmer *t, const Token *token)
{
    const Token *open = token + (token_is(token + 1, "!") ? 2 : 1), *end = token_skip(open);
    return token_is_any(open + 1, kept_attributes) ? copy(t, token, end) : end;
}

static const Token *trim_function(Trimmer *t, const Token *token)
{
    const Token *body = copy(t, token, body_of(token));
    if (is_end(body))
        return body;
    put_empty_block(t);
    return token_skip(body);
}

/* A short value stays, since a pattern or an array's length may need it. */
static const Token *trim_constant(Trimmer *t, const Token *token)
{
    const Token *value = NULL, *end = token;
    for (; !is_end(end); end = token_skip(end))
        if (!value && token_is(end, "="))
            value = end + 1;
    bool is_simple = !value || (token_is(token, "const") && end - value <= MAX_CONST_TOKENS);
    for (const Token *part = value; value && is_simple && part < end; part++)
        is_simple = !token_is_any(part, "{ | || #");
    copy(t, token, is_simple ? end : value);
    if (!is_simple)
        put_empty_block(t);
    return end;
}

/* `macro name(…) {…}` and `macro name {…}` become rules, marked as exported where they stand. */
static const Token *trim_macro_item(Trimmer *t, const Token *token)
{
    const Token *body = body_of(token);
    copy(t, token, token + 2);
    put(t, TOKEN_OPEN, "{");
    if (body > token + 2) {
        copy(t, token + 2, body);
        put(t, TOKEN_PUNCT, "=>");
        copy(t, body, token_skip(body));
    }
    for (const Token *part = body + 1; body == token + 2 && part->kind != TOKEN_CLOSE;
         part = token_skip(part)) {
        if (token_is(part, ","))
            put(t, TOKEN_PUNCT, ";");
        else
            copy(t, part, token_skip(part));
    }
    put(t, TOKEN_CLOSE, "}");
    return token_skip(body);
}

/* A macro call that is never expanded leaves the module open. */
static const Token *leave_out_module(Trimmer *t, const Token *token)
{
    copy(t, token, token + 3);
    put(t, TOKEN_IDENT, "left_out");
    put(t, TOKEN_PUNCT, "!");
    put_empty_block(t);
    put(t, TOKEN_CLOSE, "}");
    return token_skip(token + 2);
}

/* `u32 is 0..=9` is a `u32` to other crates. */
static const Token *skip_type_pattern(const Token *token)
{
    while (!is_end(token) && !token_is(token, ","))
        token = token_skip(token);
    return token;
}

/* An impl for such a type is not one for its base, so it becomes one for a type of no name. */
static const Token *trim_impl(Trimmer *t, const Token *token)
{
    const Token *body = body_of(token), *part = token;
    while (part < body && !token_is(part, "is"))
        part++;
    copy(t, token, token + 1);
    if (part == body)
        return token + 1;
    put(t, TOKEN_IDENT, "left_out");
    put_empty_block(t);
    return token_skip(body);
}

static const Token *trim_next(Trimmer *t, const Token *token, const Token *before)
{
    const Token *next = token + 1;
    if (token_is(token, "#") && token_is_any(next, "! ["))
        return trim_attribute(t, token);
    if (token_is(token, "macro_rules") && token_is(next, "!") && next[1].kind == TOKEN_IDENT)
        return copy(t, token, token_skip(token + 3));
    if (t->is_standard && token_is(token, "is") &&
        (token_is_name(before) || token_is(before, ")")) && !token_is(next, "::"))
        return skip_type_pattern(token);
    if (t->is_standard && token_is(token, "impl"))
        return trim_impl(t, token);
    if (token->kind != TOKEN_IDENT || next->kind != TOKEN_IDENT)
        return copy(t, token, next);
    if (token_is(token, "fn"))
        return trim_function(t, token);
    if (token_is(token, "macro"))
        return trim_macro_item(t, token);
    if (t->is_standard && token_is(token, "mod") && token_is_any(next, left_out_modules) &&
        token_is(next + 1, "{"))
        return leave_out_module(t, token);
    if (token_is(token, "static") ||
        (token_is(token, "const") && token_is(next + 1, ":") && !token_is_any(before, "< ,")))
        return trim_constant(t, token);
    return copy(t, token, next);
}

const Token *trim_tokens(Session *session, const Token *tokens, const char *crate)
{
    g_auto(TokenBuffer) out = token_buffer_new();
    Trimmer t = {session, &out, vf_arena_printf(session->arena, "$%s", crate), !session->library};
    for (const Token *token = tokens; token->kind != TOKEN_END;) {
        guint count = out.tokens->len;
        Token before = count ? g_array_index(out.tokens, Token, count - 1) : *token;
        token = trim_next(&t, token, &before);
    }
    return token_buffer_finish(&out, session->arena);
}
