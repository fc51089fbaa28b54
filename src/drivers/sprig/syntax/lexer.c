/* Source text to token trees. */
#include "syntax/token.h"

typedef struct {
    Session *session;
    const SourceFile *file;
    const char *start, *at, *end; /* `start` is that of the token being read */
    TokenBuffer *out;
    const char *problem;
} Lexer;

static const struct {
    int since;
    const char *words;
} keywords[] = {
    {2015,
     "_ as break const continue crate else enum extern false fn for if impl in let loop match "
     "mod move mut pub ref return self Self static struct super trait true type unsafe use "
     "where while abstract become box do final macro override priv typeof unsized virtual yield"},
    {2018, "async await dyn try"},
    {2024, "gen"},
};

/* Longest first. */
static const char long_punctuation[][4] = {
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||",
    "+=",  "-=",  "*=",  "/=",  "%=", "^=", "&=", "|=", "<<", ">>", "..", "<-"};

static const struct {
    const char *prefix;
    char quote;
    TokenKind kind;
    bool raw;
    int since;
} quoted_forms[] = {
    {"b", '\'', TOKEN_BYTE, false, 2015},    {"b", '"', TOKEN_BYTE_STR, false, 2015},
    {"br", '"', TOKEN_BYTE_STR, true, 2015}, {"r", '"', TOKEN_STR, true, 2015},
    {"c", '"', TOKEN_C_STR, false, 2021},    {"cr", '"', TOKEN_C_STR, true, 2021},
};

static void reject(Lexer *lexer, const char *problem)
{
    if (!lexer->problem)
        lexer->problem = problem;
    lexer->at = lexer->end;
}

static void emit(Lexer *lexer, Token token)
{
    token.span.lo = lexer->file->start + (lexer->start - lexer->file->text);
    token.span.hi = lexer->file->start + (lexer->at - lexer->file->text);
    if (!token_buffer_push(lexer->out, token))
        reject(lexer, "unbalanced delimiter");
}

static void emit_text(Lexer *lexer, TokenKind kind, const char *text)
{
    emit(lexer, (Token){.kind = kind, .text = intern(lexer->session, text)});
}

/* GLib has no XID tables; these are the categories that XID is derived from. */
static bool starts_word(const char *at)
{
    if (!(*at & 0x80))
        return g_ascii_isalpha(*at) || *at == '_';
    gunichar code = g_utf8_get_char(at);
    return g_unichar_isalpha(code) || g_unichar_type(code) == G_UNICODE_LETTER_NUMBER;
}

static bool continues_word(const char *at)
{
    if (!(*at & 0x80))
        return g_ascii_isalnum(*at) || *at == '_';
    gunichar code = g_utf8_get_char(at);
    return starts_word(at) || g_unichar_isdigit(code) || g_unichar_ismark(code) ||
           g_unichar_type(code) == G_UNICODE_CONNECT_PUNCTUATION;
}

static bool is_space(const char *at)
{
    if (!(*at & 0x80))
        return *at == ' ' || (*at >= '\t' && *at <= '\r');
    gunichar code = g_utf8_get_char(at);
    return code == 0x85 || code == 0x200e || code == 0x200f || code == 0x2028 || code == 0x2029;
}

/* Reads on to the end of a word. Names are compared in Unicode's composed form. */
static Symbol read_word(Lexer *lexer, const char *from)
{
    bool ascii = true;
    for (; continues_word(lexer->at); lexer->at = g_utf8_next_char(lexer->at))
        ascii = ascii && !(*lexer->at & 0x80);
    if (ascii)
        return intern_bytes(lexer->session, from, lexer->at - from);
    g_autofree char *composed = g_utf8_normalize(from, lexer->at - from, G_NORMALIZE_NFC);
    return intern(lexer->session, composed);
}

static Token literal_token(Lexer *lexer, TokenKind kind, const char *from, const char *to, bool raw)
{
    return (Token){.kind = kind,
                   .raw = raw,
                   .length = to - from,
                   .text = vf_arena_strndup(lexer->session->arena, from, to - from)};
}

static void emit_literal(Lexer *lexer, Token token)
{
    if (starts_word(lexer->at))
        token.suffix = read_word(lexer, lexer->at);
    emit(lexer, token);
}

static void emit_doc(Lexer *lexer, const char *end)
{
    emit_text(lexer, TOKEN_PUNCT, "#");
    if (lexer->start[2] == '!')
        emit_text(lexer, TOKEN_PUNCT, "!");
    emit_text(lexer, TOKEN_OPEN, "[");
    emit_text(lexer, TOKEN_IDENT, "doc");
    emit_text(lexer, TOKEN_PUNCT, "=");
    emit(lexer, literal_token(lexer, TOKEN_STR, lexer->start + 3, end, true));
    emit_text(lexer, TOKEN_CLOSE, "]");
}

static void skip_line(Lexer *lexer)
{
    const char *newline = memchr(lexer->at, '\n', lexer->end - lexer->at);
    lexer->at = newline ? newline : lexer->end;
}

static void line_comment(Lexer *lexer)
{
    const char *third = lexer->at + 2;
    skip_line(lexer);
    if (*third == '!' || (*third == '/' && third[1] != '/'))
        emit_doc(lexer, lexer->at);
}

static void block_comment(Lexer *lexer)
{
    const char *third = lexer->at += 2;
    for (size_t depth = 1; depth;) {
        if (lexer->at >= lexer->end) {
            reject(lexer, "unterminated comment");
            return;
        }
        bool opens = lexer->at[0] == '/' && lexer->at[1] == '*';
        bool closes = lexer->at[0] == '*' && lexer->at[1] == '/';
        depth = depth + opens - closes;
        lexer->at += opens || closes ? 2 : 1;
    }
    if (*third == '!' || (*third == '*' && third[1] != '*' && third[1] != '/'))
        emit_doc(lexer, lexer->at - 2);
}

/* Starts at the opening quote. */
static void quoted(Lexer *lexer, TokenKind kind, bool raw, size_t hashes)
{
    char quote = *lexer->at;
    const char *from = lexer->at + 1;
    for (const char *at = from; at < lexer->end; at += *at == '\\' && !raw ? 2 : 1) {
        if (*at == quote && (!hashes || strspn(at + 1, "#") >= hashes)) {
            lexer->at = at + 1 + hashes;
            emit_literal(lexer, literal_token(lexer, kind, from, at, raw));
            return;
        }
    }
    reject(lexer, "unterminated literal");
}

static bool prefixed_literal(Lexer *lexer, Symbol prefix)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quoted_forms); i++) {
        if (!same_text(prefix, quoted_forms[i].prefix))
            continue;
        size_t hashes = quoted_forms[i].raw ? strspn(lexer->at, "#") : 0;
        if (lexer->at[hashes] == quoted_forms[i].quote &&
            lexer->session->edition >= quoted_forms[i].since) {
            lexer->at += hashes;
            quoted(lexer, quoted_forms[i].kind, quoted_forms[i].raw, hashes);
            return true;
        }
    }
    return false;
}

static bool is_keyword(Symbol text, int edition)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (edition >= keywords[i].since && vf_is_one_of(text, keywords[i].words))
            return true;
    return false;
}

static bool at_raw_word(const char *at)
{
    return at[0] == 'r' && at[1] == '#' && starts_word(at + 2);
}

static void word(Lexer *lexer)
{
    bool raw = at_raw_word(lexer->at);
    lexer->at += raw ? 2 : 0;
    Symbol text = read_word(lexer, lexer->at);
    if (!raw && prefixed_literal(lexer, text))
        return;
    int edition = lexer->session->edition;
    if (raw && vf_is_one_of(text, "_ crate self Self super"))
        reject(lexer, "keyword that can't be raw");
    if (!raw && edition >= 2021 && *lexer->at && strchr("#\"'", *lexer->at))
        reject(lexer, "reserved prefix");
    emit(lexer, (Token){.kind = TOKEN_IDENT,
                        .text = text,
                        .raw = raw,
                        .reserved = !raw && is_keyword(text, edition)});
}

static void lifetime_or_char(Lexer *lexer)
{
    const char *first = lexer->at + 1;
    if (!starts_word(first) || *g_utf8_next_char(first) == '\'') {
        quoted(lexer, TOKEN_CHAR, false, 0);
        return;
    }
    bool raw = lexer->session->edition >= 2021 && at_raw_word(first);
    lexer->at = first + (raw ? 2 : 0);
    const char *name = vf_arena_printf(lexer->session->arena, "'%s", read_word(lexer, lexer->at));
    emit_text(lexer, TOKEN_LIFETIME, name);
}

static void number(Lexer *lexer)
{
    static const char digits[] = "0123456789_";
    const char *at = lexer->at;
    TokenKind kind = TOKEN_INT;
    if (at[0] == '0' && at[1] && strchr("xob", at[1])) {
        at += 2 + strspn(at + 2, at[1] == 'x' ? "0123456789_abcdefABCDEF" : digits);
    } else {
        at += strspn(at, digits);
        if (*at == '.' && at[1] != '.' && !starts_word(at + 1)) {
            kind = TOKEN_FLOAT;
            at += 1 + strspn(at + 1, digits);
        }
        if (*at == 'e' || *at == 'E') {
            const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
            if (g_ascii_isdigit(exponent[strspn(exponent, "_")])) {
                kind = TOKEN_FLOAT;
                at = exponent + strspn(exponent, digits);
            }
        }
    }
    lexer->at = at;
    emit_literal(lexer, literal_token(lexer, kind, lexer->start, at, false));
}

static void punctuation(Lexer *lexer)
{
    char first = *lexer->at;
    if (!first || !strchr("()[]{}+-*/%^!&|=<>@.,;:#$?~", first)) {
        reject(lexer, "unknown character");
        return;
    }
    size_t length = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(long_punctuation) && length == 1; i++) {
        const char *text = long_punctuation[i];
        if (text[0] == first && strncmp(lexer->at, text, strlen(text)) == 0)
            length = strlen(text);
    }
    lexer->at += length;
    TokenKind kind = strchr("([{", first)   ? TOKEN_OPEN
                     : strchr(")]}", first) ? TOKEN_CLOSE
                                            : TOKEN_PUNCT;
    emit(lexer, (Token){.kind = kind, .text = intern_bytes(lexer->session, lexer->start, length)});
}

static void next_token(Lexer *lexer)
{
    const char *at = lexer->start = lexer->at;
    if (is_space(at))
        lexer->at = g_utf8_next_char(at);
    else if (at[0] == '/' && at[1] == '/')
        line_comment(lexer);
    else if (at[0] == '/' && at[1] == '*')
        block_comment(lexer);
    else if (starts_word(at))
        word(lexer);
    else if (g_ascii_isdigit(*at))
        number(lexer);
    else if (*at == '"')
        quoted(lexer, TOKEN_STR, false, 0);
    else if (*at == '\'')
        lifetime_or_char(lexer);
    else
        punctuation(lexer);
}

/* A first line that starts with `#!` is a shebang, unless the next token is `[`. */
static void skip_shebang(Lexer *lexer)
{
    if (!g_str_has_prefix(lexer->at, "#!"))
        return;
    g_auto(TokenBuffer) ahead = token_buffer_new();
    Lexer probe = *lexer;
    probe.out = &ahead;
    for (probe.at += 2; probe.at < probe.end && !ahead.tokens->len;)
        next_token(&probe);
    if (!ahead.tokens->len || !token_is(&g_array_index(ahead.tokens, Token, 0), "["))
        skip_line(lexer);
}

/* Unlike g_utf8_validate, allows NUL. */
static bool is_utf8(const char *at, const char *end)
{
    while (!g_utf8_validate_len(at, end - at, &at))
        if (*at++)
            return false;
    return true;
}

const Token *lex(Session *session, const SourceFile *file, const char **problem)
{
    g_auto(TokenBuffer) out = token_buffer_new();
    Lexer lexer = {session, file, file->text, file->text, file->text + file->length, &out};
    if (!is_utf8(lexer.at, lexer.end))
        reject(&lexer, "source that is not UTF-8");
    skip_shebang(&lexer);
    while (lexer.at < lexer.end)
        next_token(&lexer);
    *problem = lexer.problem ? lexer.problem : "unclosed delimiter";
    return lexer.problem ? NULL : token_buffer_finish(&out, session->arena);
}
