/* `stringify!`, for tokens that stand together in the source, whose spacing is then known. */
#include "expand/attributes.h"
#include "expand/call.h"

enum {
    MAX_STRINGIFIED = 70 /* rustc breaks a longer text into lines */
};

/* Whether rustc keeps a space that the source has between the two. */
static bool keeps_space(const Token *left, const Token *right)
{
    if (left->kind == TOKEN_OPEN || right->kind == TOKEN_CLOSE)
        return false;
    if (token_is(left, ".") && right->kind != TOKEN_PUNCT)
        return false;
    if (left->kind != TOKEN_PUNCT && token_is_any(right, ", ; ."))
        return false;
    if (token_is(right, "("))
        return !token_is_name(left) && !token_is_any(left, "fn Self pub");
    return !(token_is(left, "#") && token_is(right, "["));
}

static bool are_neighbours(const Token *left, const Token *right)
{
    /* The tokens of another crate's macro have no spans. */
    return left->span.lo < left->span.hi && left->span.mark == right->span.mark &&
           left->span.hi <= right->span.lo;
}

/* What stands on each side of the token's text. NULL if sprig can't spell the token. */
static const char *quote_of(const Token *token)
{
    if (token->raw || token_fragment(token) || token_is_any(token, "{ $*"))
        return NULL;

    switch (token->kind) {
    case TOKEN_BYTE:
    case TOKEN_BYTE_STR:
    case TOKEN_C_STR:
        return NULL;
    case TOKEN_CHAR:
        return "'";
    case TOKEN_STR:
        return "\"";
    default:
        return "";
    }
}

Node *expand_stringify(Call *call)
{
    TokenRange tokens = without_fragments(call->rest);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (token > tokens.begin) {
            const Token *left = token - 1;
            if (!are_neighbours(left, token))
                return NULL;
            if (left->span.hi < token->span.lo && keeps_space(left, token))
                g_string_append_c(text, ' ');
        }

        const char *quote = quote_of(token);
        if (!quote)
            return NULL;

        g_string_append_printf(text, "%s%s%s", quote, token->text, quote);
        if (token->suffix)
            g_string_append(text, token->suffix);
        if (text->len > MAX_STRINGIFIED)
            return NULL;
    }

    call->rest.begin = call->rest.end;
    return string_literal(call, text->str, text->len);
}
