/* Token trees, stored flat: an opening token knows how far away its closing one is. Every array
 * of tokens is balanced and ends with TOKEN_END. */
#pragma once

#include "session/session.h"

typedef enum {
    TOKEN_END,
    TOKEN_IDENT,
    TOKEN_LIFETIME,
    TOKEN_PUNCT,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_INT,
    TOKEN_FLOAT,
    TOKEN_CHAR,
    TOKEN_BYTE,
    TOKEN_STR,
    TOKEN_BYTE_STR,
    TOKEN_C_STR,
    TOKEN_BAD_LITERAL, /* the lexer has reported it */
} TokenKind;

/* What a macro's `$name:kind` matches. */
typedef enum {
    FRAGMENT_NONE,
    FRAGMENT_TT,
    FRAGMENT_IDENT,
    FRAGMENT_LIFETIME,
    FRAGMENT_BLOCK,
    FRAGMENT_EXPR,
    FRAGMENT_EXPR_2021,
    FRAGMENT_ITEM,
    FRAGMENT_LITERAL,
    FRAGMENT_META,
    FRAGMENT_PAT,
    FRAGMENT_PAT_PARAM,
    FRAGMENT_PATH,
    FRAGMENT_STMT,
    FRAGMENT_TYPE,
    FRAGMENT_VIS,
} Fragment;

typedef struct {
    Span span;
    const char *text; /* a Symbol, except for a literal: what stands between its quotes */
    Symbol suffix;    /* of a literal, or NULL */
    guint32 length;   /* a literal's, in bytes; for TOKEN_OPEN, how many tokens on its close is */
    guint8 kind;      /* TokenKind */
    guint8 fragment;  /* Fragment, on an invisible delimiter */
    bool raw;         /* r#name, r"text" */
    bool reserved;    /* a keyword in the edition of its file, or `_` */
} Token;

/* Tokens [begin, end) of an array. */
typedef struct {
    const Token *begin, *end;
} TokenRange;

/* Doc comments become attributes. Errors go to the session. NULL and `problem` if there are no
 * tokens to go on with. */
const Token *lex(Session *session, const SourceFile *file, const char **problem);

/* Whether a macro passes what it matched on inside invisible delimiters. */
bool fragment_is_opaque(Fragment fragment);

static inline bool token_is_literal(const Token *token)
{
    switch (token->kind) {
    case TOKEN_END:
    case TOKEN_IDENT:
    case TOKEN_LIFETIME:
    case TOKEN_PUNCT:
    case TOKEN_OPEN:
    case TOKEN_CLOSE:
        return false;
    default:
        return true;
    }
}

/* Whether the token is this punctuation, delimiter or word. */
static inline bool token_is(const Token *token, const char *text)
{
    return same_text(token->text, text) && !token->raw && !token_is_literal(token);
}

/* The same for any of the space-separated `texts`. */
static inline bool token_is_any(const Token *token, const char *texts)
{
    return !token_is_literal(token) && !token->raw && vf_is_one_of(token->text, texts);
}

static inline bool token_is_name(const Token *token)
{
    return token->kind == TOKEN_IDENT && !token->reserved;
}

/* Whether it is the `#` of the attribute that a doc comment became. */
static inline bool token_is_doc_comment(const Token *token)
{
    return token_is(token, "#") && token->span.hi - token->span.lo > 1;
}

static inline Fragment token_fragment(const Token *token)
{
    return token->kind == TOKEN_OPEN ? token->fragment : FRAGMENT_NONE;
}

/* The token after the tree that starts here. */
static inline const Token *token_skip(const Token *token)
{
    if (token->kind == TOKEN_OPEN)
        return token + token->length + 1;
    return token + 1;
}

static inline TokenRange token_inside(const Token *open)
{
    return (TokenRange){.begin = open + 1, .end = open + open->length};
}

/* All of an array but its TOKEN_END. */
TokenRange token_all(const Token *tokens);

/* Builds an array of tokens, and pairs its delimiters. */
typedef struct {
    GArray *tokens, *open;
} TokenBuffer;

TokenBuffer token_buffer_new(void);
void token_buffer_clear(TokenBuffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TokenBuffer, token_buffer_clear)
/* False for a closing delimiter that doesn't fit. */
bool token_buffer_push(TokenBuffer *buffer, Token token);
/* NULL if a delimiter is still open. */
const Token *token_buffer_finish(TokenBuffer *buffer, VfArena *arena);

/* A literal's value. Each returns false or NULL if the literal is malformed. */
__extension__ typedef unsigned __int128 Uint128;
bool literal_integer(const Token *token, Uint128 *value);
const char *literal_text(VfArena *arena, const Token *token, size_t *length);

/* Reports the faults of a quoted literal, whose text starts at `offset`. False if it has any. */
bool literal_check_text(Session *session, const Token *token, guint32 offset);
/* 2, 8, 10 or 16. */
int literal_base(const Token *token);
bool literal_has_valid_suffix(const Token *token);

#define INTEGER_TYPES "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"

/* A literal's value as the model spells it, or NULL if it is malformed. */
const char *literal_value(Session *session, const Token *token, size_t *length);
bool literal_is_float(const Token *token);

const char *integer_text(Session *session, Uint128 value);
const char *without_underscores(Session *session, const char *text);
