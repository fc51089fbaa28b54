/* `stringify!`, for tokens whose spacing is known. */
#include "expand/attributes.h"
#include "expand/call.h"

enum {
    MAX_STRINGIFIED = 70 /* rustc breaks a longer text into lines */
};

/* Whether rustc keeps a space that the source has between the two. */
static bool keeps_space(const Token *left, const Token *right)
{
    if (token_is(left, "$") && right->kind == TOKEN_IDENT)
        return false;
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

typedef enum {
    SPACING_UNKNOWN,
    SPACING_JOINT,
    SPACING_ALONE,
} Spacing;

/* A token that has a space after it in its source has one wherever a macro puts it. Without one, it
 * depends on how the macro came by the token. */
static Spacing spacing_between(const Session *session, const Token *left, const Token *right)
{
    /* The tokens of another crate's macro have no spans. */
    if (left->span.lo == left->span.hi)
        return SPACING_UNKNOWN;

    if (left->span.mark == right->span.mark && left->span.hi == right->span.lo)
        return SPACING_JOINT;

    const char *after = session_text(session, left->span.hi);
    bool is_comment = g_str_has_prefix(after, "/*") || g_str_has_prefix(after, "//");
    if (g_ascii_isspace(after[0]) || is_comment)
        return SPACING_ALONE;
    return SPACING_UNKNOWN;
}

/* False if sprig can't spell the token. */
static bool append_token(GString *text, const Token *token)
{
    bool is_dollar_crate = token->kind == TOKEN_IDENT && token->text[0] == '$';
    if (token->raw || token_fragment(token) || token_is(token, "{") || is_dollar_crate)
        return false;

    switch (token->kind) {
    case TOKEN_BYTE:
        g_string_append_printf(text, "b'%s'", token->text);
        break;
    case TOKEN_BYTE_STR:
        g_string_append_printf(text, "b\"%s\"", token->text);
        break;
    case TOKEN_C_STR:
        g_string_append_printf(text, "c\"%s\"", token->text);
        break;
    case TOKEN_CHAR:
        g_string_append_printf(text, "'%s'", token->text);
        break;
    case TOKEN_STR:
        g_string_append_printf(text, "\"%s\"", token->text);
        break;
    default:
        g_string_append(text, token->text);
    }

    if (token->suffix)
        g_string_append(text, token->suffix);
    return true;
}

Node *expand_stringify(Call *call)
{
    TokenRange tokens = without_fragments(call->rest);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (token > tokens.begin && keeps_space(token - 1, token)) {
            Spacing spacing = spacing_between(call->session, token - 1, token);
            if (spacing == SPACING_UNKNOWN)
                return NULL;
            if (spacing == SPACING_ALONE)
                g_string_append_c(text, ' ');
        }

        if (!append_token(text, token))
            return NULL;
        if (text->len > MAX_STRINGIFIED)
            return NULL;
    }

    call->rest.begin = call->rest.end;
    return string_literal(call, text->str, text->len);
}
