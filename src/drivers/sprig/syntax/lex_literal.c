/* Finds where a literal or a lifetime ends. */
#include "syntax/lexer.h"

enum {
    MAX_RAW_HASHES = 255
};

#define DECIMAL_DIGITS "0123456789_"

Token literal_token(Lexer *lexer, TokenKind kind, const char *from, const char *to)
{
    return (Token){.kind = kind,
                   .length = to - from,
                   .text = vf_arena_strndup(lexer->session->arena, from, to - from)};
}

static void emit_with_suffix(Lexer *lexer, Token token)
{
    if (starts_word(lexer->at))
        token.suffix = read_word(lexer);
    lexer_emit(lexer, token);
}

/* `at` is just past the literal, whose text is [from, to). */
static void emit_quoted(Lexer *lexer, TokenKind kind, bool raw, const char *from, const char *to)
{
    Token token = literal_token(lexer, kind, from, to);
    token.raw = raw;
    token.span = lexer_span(lexer, lexer->start, lexer->at);

    guint32 offset = lexer_span(lexer, from, to).lo;
    if (!lexer->is_probe && !literal_check_text(lexer->session, &token, offset))
        token.kind = TOKEN_BAD_LITERAL;
    emit_with_suffix(lexer, token);
}

/* Each of the next three starts at the opening quote, or at the hashes before it. */
static void double_quoted(Lexer *lexer, TokenKind kind)
{
    const char *from = lexer->at + 1;
    for (const char *at = from; at < lexer->end; at++) {
        if (*at == '\\') {
            at++;
        } else if (*at == '"') {
            lexer->at = at + 1;
            emit_quoted(lexer, kind, /*raw=*/false, from, at);
            return;
        }
    }
    lexer_fatal_error(lexer, lexer->at, lexer->end, "unterminated string");
}

static void raw_quoted(Lexer *lexer, TokenKind kind)
{
    size_t hashes = strspn(lexer->at, "#");
    const char *from = lexer->at + hashes + 1;
    if (lexer->at[hashes] != '"') {
        const char *end = MIN(g_utf8_next_char(lexer->at + hashes), lexer->end);
        lexer_fatal_error(lexer, lexer->start, end, "only `#` may delimit a raw string");
        return;
    }

    for (const char *at = from; at < lexer->end; at++) {
        if (*at != '"' || strspn(at + 1, "#") < hashes)
            continue;

        lexer->at = at + 1 + hashes;
        if (hashes > MAX_RAW_HASHES)
            lexer_fatal_error(lexer, lexer->start, lexer->at, "too many `#` around a raw string");
        else
            emit_quoted(lexer, kind, /*raw=*/true, from, at);
        return;
    }
    lexer_fatal_error(lexer, lexer->start, lexer->start, "unterminated raw string");
}

static void single_quoted(Lexer *lexer, TokenKind kind)
{
    const char *from = lexer->at + 1;
    const char *at = from;
    if (at < lexer->end && *at != '\\' && *g_utf8_next_char(at) == '\'')
        at = g_utf8_next_char(at);

    /* rustc looks no further than what may be a comment, or the end of the line. */
    while (at < lexer->end && *at != '\'' && *at != '/' && !(*at == '\n' && at[1] != '\'')) {
        if (*at == '\\')
            at++;
        at++;
    }
    if (at >= lexer->end || *at != '\'') {
        lexer_fatal_error(lexer, lexer->at, MIN(at, lexer->end), "unterminated character literal");
        return;
    }

    lexer->at = at + 1;
    emit_quoted(lexer, kind, /*raw=*/false, from, at);
}

void lex_string(Lexer *lexer)
{
    double_quoted(lexer, TOKEN_STR);
}

static const struct {
    const char *prefix;
    const char *openers; /* the characters that may come next */
    void (*lex)(Lexer *lexer, TokenKind kind);
    TokenKind kind;
    int since;
} prefixed_forms[] = {
    {.prefix = "b", .openers = "'", .lex = single_quoted, .kind = TOKEN_BYTE},
    {.prefix = "b", .openers = "\"", .lex = double_quoted, .kind = TOKEN_BYTE_STR},
    {.prefix = "br", .openers = "\"#", .lex = raw_quoted, .kind = TOKEN_BYTE_STR},
    {.prefix = "r", .openers = "\"#", .lex = raw_quoted, .kind = TOKEN_STR},
    {.prefix = "c", .openers = "\"", .lex = double_quoted, .kind = TOKEN_C_STR, .since = 2021},
    {.prefix = "cr", .openers = "\"#", .lex = raw_quoted, .kind = TOKEN_C_STR, .since = 2021},
};

bool lex_prefixed_literal(Lexer *lexer, Symbol prefix)
{
    if (!*lexer->at)
        return false;

    for (size_t i = 0; i < G_N_ELEMENTS(prefixed_forms); i++) {
        if (same_text(prefix, prefixed_forms[i].prefix) &&
            strchr(prefixed_forms[i].openers, *lexer->at) &&
            lexer->session->edition >= prefixed_forms[i].since) {
            prefixed_forms[i].lex(lexer, prefixed_forms[i].kind);
            return true;
        }
    }
    return false;
}

void lex_lifetime_or_char(Lexer *lexer)
{
    Session *session = lexer->session;
    const char *first = lexer->at + 1;
    bool may_be_a_name = starts_word(first) || g_ascii_isdigit(*first);
    if (!may_be_a_name || *g_utf8_next_char(first) == '\'') {
        single_quoted(lexer, TOKEN_CHAR);
        return;
    }

    bool raw = session->edition >= 2021 && at_raw_word(first);
    lexer->at = first;
    if (raw)
        lexer->at += strlen("r#");
    Symbol name = read_word(lexer);

    if (!raw && *lexer->at == '\'') {
        lexer->at++;
        emit_quoted(lexer, TOKEN_CHAR, /*raw=*/false, first, lexer->at - 1);
        return;
    }

    if (g_ascii_isdigit(*first))
        lexer_error(lexer, lexer->start, lexer->at, "a lifetime can't start with a digit");
    if (raw && vf_is_one_of(name, "_ crate self Self super"))
        lexer_error(lexer, lexer->start, lexer->at, "this keyword can't be a raw lifetime");

    bool reserved = !raw && is_keyword(name, session->edition);
    Symbol text = intern(session, vf_arena_printf(session->arena, "'%s", name));
    lexer_emit(lexer, (Token){.kind = TOKEN_LIFETIME, .text = text, .reserved = reserved});
}

/* (0x | 0o | 0b) digit+ */
static void based_integer(Lexer *lexer)
{
    const char *digits = lexer->at + 2;
    if (lexer->at[1] == 'x')
        lexer->at = digits + strspn(digits, DECIMAL_DIGITS "abcdefABCDEF");
    else
        lexer->at = digits + strspn(digits, DECIMAL_DIGITS);

    if (*lexer->at == '.' && g_ascii_isdigit(lexer->at[1])) {
        lexer->at += 1 + strspn(lexer->at + 1, DECIMAL_DIGITS);
        lexer_error(lexer, lexer->start, lexer->at, "a float must be decimal");
        emit_with_suffix(lexer, literal_token(lexer, TOKEN_BAD_LITERAL, lexer->start, lexer->at));
        return;
    }

    Token token = literal_token(lexer, TOKEN_INT, lexer->start, lexer->at);
    int base = literal_base(&token);
    if (digits + strspn(digits, "_") == lexer->at) {
        lexer_error(lexer, lexer->start, lexer->at, "number without digits");
        token.kind = TOKEN_BAD_LITERAL;
    }
    for (const char *digit = digits; digit < lexer->at; digit++) {
        if (g_ascii_xdigit_value(*digit) >= base) {
            lexer_error(lexer, digit, digit + 1, "invalid digit for this base");
            token.kind = TOKEN_BAD_LITERAL;
        }
    }
    emit_with_suffix(lexer, token);
}

/* exponent = (e | E) (+ | -)? digit+
 * Returns `at` if there is none. */
static const char *skip_exponent(const char *at)
{
    if (*at != 'e' && *at != 'E')
        return at;

    const char *digits = at + 1;
    if (*digits == '+' || *digits == '-')
        digits++;
    if (!g_ascii_isdigit(digits[strspn(digits, "_")]))
        return at;
    return digits + strspn(digits, DECIMAL_DIGITS);
}

/* number = based-integer | digit+ (. digit*)? exponent? */
void lex_number(Lexer *lexer)
{
    const char *at = lexer->at;
    if (at[0] == '0' && (at[1] == 'x' || at[1] == 'o' || at[1] == 'b')) {
        based_integer(lexer);
        return;
    }

    const char *integer_end = at + strspn(at, DECIMAL_DIGITS);
    at = integer_end;
    if (*at == '.' && at[1] != '.' && !starts_word(at + 1))
        at += 1 + strspn(at + 1, DECIMAL_DIGITS);
    lexer->at = skip_exponent(at);

    TokenKind kind = lexer->at == integer_end ? TOKEN_INT : TOKEN_FLOAT;
    emit_with_suffix(lexer, literal_token(lexer, kind, lexer->start, lexer->at));
}
