/* Pairs a file's delimiters, and reports those that have no partner. */
#include "syntax/lexer.h"

enum {
    DELIMITER_KINDS = 3
};

typedef struct {
    Token *open;
    const Token *close;
} Mismatch;

typedef struct {
    GPtrArray *open;                    /* tokens, the innermost last */
    guint open_counts[DELIMITER_KINDS]; /* by kind */
    GArray *mismatches;
} Pairing;

static int delimiter_kind(const Token *token)
{
    static const char delimiters[] = "()[]{}";
    return (int)(strchr(delimiters, token->text[0]) - delimiters) / 2;
}

static Token *pop_group(Pairing *pairing)
{
    Token *open = g_ptr_array_steal_index(pairing->open, pairing->open->len - 1);
    pairing->open_counts[delimiter_kind(open)]--;
    return open;
}

/* A wrong delimiter closes the innermost group, and goes on to an outer one that it fits. */
static void close_group(Pairing *pairing, const Token *close)
{
    int kind = delimiter_kind(close);
    Token *open = pop_group(pairing);
    if (delimiter_kind(open) == kind) {
        open->length = close - open;
        return;
    }

    Mismatch mismatch = {.open = open, .close = close};
    g_array_append_val(pairing->mismatches, mismatch);
    if (!pairing->open_counts[kind])
        return;
    while (delimiter_kind(open) != kind)
        open = pop_group(pairing);
}

/* Returns the first closing delimiter that is outside all groups, or NULL. */
static const Token *pair_all(Pairing *pairing, GArray *tokens)
{
    for (guint i = 0; i < tokens->len; i++) {
        Token *token = &g_array_index(tokens, Token, i);
        if (token->kind == TOKEN_OPEN) {
            g_ptr_array_add(pairing->open, token);
            pairing->open_counts[delimiter_kind(token)]++;
        } else if (token->kind == TOKEN_CLOSE) {
            if (!pairing->open->len)
                return token;
            close_group(pairing, token);
        }
    }
    return NULL;
}

bool pair_delimiters(Lexer *lexer)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GArray) mismatches = g_array_new(FALSE, FALSE, sizeof(Mismatch));
    Pairing pairing = {.open = open, .mismatches = mismatches};
    const Token *stray = pair_all(&pairing, lexer->tokens);

    for (guint i = 0; i < mismatches->len; i++) {
        const Mismatch *mismatch = &g_array_index(mismatches, Mismatch, i);
        /* rustc tells of these in the error for the stray delimiter. */
        if (stray && !token_is(mismatch->close, "}"))
            continue;
        session_syntax_error(lexer->session, mismatch->open->span, "unclosed delimiter");
        session_syntax_error(lexer->session, mismatch->close->span, "mismatched delimiter");
    }

    if (stray)
        session_syntax_error(lexer->session, stray->span, "unexpected closing delimiter");
    else if (open->len)
        lexer_error(lexer, lexer->end, lexer->end, "this file has an unclosed delimiter");
    return !stray && !open->len && !mismatches->len;
}
