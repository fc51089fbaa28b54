#include "syntax/token.h"

bool fragment_is_opaque(Fragment fragment)
{
    switch (fragment) {
    case FRAGMENT_NONE:
    case FRAGMENT_TT:
    case FRAGMENT_IDENT:
    case FRAGMENT_LIFETIME:
        return false;
    default:
        return true;
    }
}

TokenBuffer token_buffer_new(void)
{
    return (TokenBuffer){.tokens = g_array_new(FALSE, FALSE, sizeof(Token)),
                         .open = g_array_new(FALSE, FALSE, sizeof(guint))};
}

void token_buffer_clear(TokenBuffer *buffer)
{
    g_array_unref(buffer->tokens);
    g_array_unref(buffer->open);
}

static bool close_group(TokenBuffer *buffer, const Token *close)
{
    if (!buffer->open->len)
        return false;

    guint index = g_array_index(buffer->open, guint, buffer->open->len - 1);
    g_array_set_size(buffer->open, buffer->open->len - 1);

    Token *open = &g_array_index(buffer->tokens, Token, index);
    open->length = buffer->tokens->len - index;

    const char pair[] = {open->text[0], close->text[0], '\0'};
    return open->fragment || vf_is_one_of(pair, "() [] {}");
}

bool token_buffer_push(TokenBuffer *buffer, Token token)
{
    if (token.kind == TOKEN_OPEN)
        g_array_append_val(buffer->open, buffer->tokens->len);
    if (token.kind == TOKEN_CLOSE && !close_group(buffer, &token))
        return false;

    g_array_append_val(buffer->tokens, token);
    return true;
}

const Token *token_buffer_finish(TokenBuffer *buffer, VfArena *arena)
{
    if (buffer->open->len)
        return NULL;

    guint count = buffer->tokens->len;
    Token *tokens = VF_NEW_ARRAY(arena, Token, count + 1);
    tokens[count].text = "";
    if (count) {
        memcpy(tokens, buffer->tokens->data, count * sizeof(Token));
        tokens[count].span = tokens[count - 1].span;
    }
    return tokens;
}

TokenRange token_all(const Token *tokens)
{
    const Token *end = tokens;
    while (end->kind != TOKEN_END)
        end = token_skip(end);
    return (TokenRange){.begin = tokens, .end = end};
}
