/* Source text to token trees: words, comments and punctuation. */
#include "syntax/lexer.h"

static const struct {
    int since;
    const char *words;
} keywords[] = {
    {.since = 2015,
     .words = "_ as break const continue crate else enum extern false fn for if impl in let loop "
              "match mod move mut pub ref return self Self static struct super trait true type "
              "unsafe use where while abstract become box do final macro override priv typeof "
              "unsized virtual yield"},
    {.since = 2018, .words = "async await dyn try"},
    {.since = 2024, .words = "gen"},
};

/* Longest first. */
static const char long_punctuation[][4] = {
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||",
    "+=",  "-=",  "*=",  "/=",  "%=", "^=", "&=", "|=", "<<", ">>", "..", "<-"};

Span lexer_span(const Lexer *lexer, const char *from, const char *to)
{
    const SourceFile *file = lexer->file;
    return (Span){.lo = file->start + (from - file->text), .hi = file->start + (to - file->text)};
}

void lexer_error(Lexer *lexer, const char *from, const char *to, const char *message)
{
    if (!lexer->is_probe)
        session_syntax_error(lexer->session, lexer_span(lexer, from, to), message);
}

/* Stops where sprig doesn't know how rustc goes on. */
static void give_up(Lexer *lexer, const char *problem)
{
    lexer->problem = problem;
    lexer->at = lexer->end;
}

void lexer_fatal_error(Lexer *lexer, const char *from, const char *to, const char *message)
{
    lexer_error(lexer, from, to, message);
    if (!lexer->is_probe)
        session_abort(lexer->session);
    give_up(lexer, message);
}

void lexer_emit(Lexer *lexer, Token token)
{
    token.span = lexer_span(lexer, lexer->start, lexer->at);
    g_array_append_val(lexer->tokens, token);
}

static void emit_text(Lexer *lexer, TokenKind kind, const char *text)
{
    lexer_emit(lexer, (Token){.kind = kind, .text = intern(lexer->session, text)});
}

static bool is_ascii(char byte)
{
    return !(byte & 0x80);
}

/* GLib has no XID tables; these are the categories that XID is derived from. */
bool starts_word(const char *at)
{
    if (is_ascii(*at))
        return g_ascii_isalpha(*at) || *at == '_';

    gunichar code = g_utf8_get_char(at);
    return g_unichar_isalpha(code) || g_unichar_type(code) == G_UNICODE_LETTER_NUMBER;
}

static bool continues_word(const char *at)
{
    if (is_ascii(*at))
        return g_ascii_isalnum(*at) || *at == '_';

    gunichar code = g_utf8_get_char(at);
    return starts_word(at) || g_unichar_isdigit(code) || g_unichar_ismark(code) ||
           g_unichar_type(code) == G_UNICODE_CONNECT_PUNCTUATION;
}

static bool is_space(const char *at)
{
    if (is_ascii(*at))
        return *at == ' ' || (*at >= '\t' && *at <= '\r');

    /* Next line, the two direction marks, and the line and paragraph separators. */
    gunichar code = g_utf8_get_char(at);
    return code == 0x85 || code == 0x200e || code == 0x200f || code == 0x2028 || code == 0x2029;
}

Symbol read_word(Lexer *lexer)
{
    const char *from = lexer->at;
    bool is_all_ascii = true;
    while (continues_word(lexer->at)) {
        if (!is_ascii(*lexer->at))
            is_all_ascii = false;
        lexer->at = g_utf8_next_char(lexer->at);
    }
    if (is_all_ascii)
        return intern_bytes(lexer->session, from, lexer->at - from);

    /* Names are compared in Unicode's composed form. */
    g_autofree char *composed = g_utf8_normalize(from, lexer->at - from, G_NORMALIZE_NFC);
    return intern(lexer->session, composed);
}

static void emit_doc_comment(Lexer *lexer, const char *end)
{
    const char *text = lexer->start + strlen("///");
    for (const char *at = text; at < end; at++)
        if (*at == '\r')
            lexer_error(lexer, at, at + 1, "bare CR in a doc comment");

    Token literal = literal_token(lexer, TOKEN_STR, text, end);
    literal.raw = true;

    emit_text(lexer, TOKEN_PUNCT, "#");
    if (lexer->start[2] == '!')
        emit_text(lexer, TOKEN_PUNCT, "!");
    emit_text(lexer, TOKEN_OPEN, "[");
    emit_text(lexer, TOKEN_IDENT, "doc");
    emit_text(lexer, TOKEN_PUNCT, "=");
    lexer_emit(lexer, literal);
    emit_text(lexer, TOKEN_CLOSE, "]");
}

static void skip_line(Lexer *lexer)
{
    const char *newline = memchr(lexer->at, '\n', lexer->end - lexer->at);
    lexer->at = newline ? newline : lexer->end;
}

static void line_comment(Lexer *lexer)
{
    const char *text = lexer->at + 2;
    skip_line(lexer);
    if (text[0] == '!' || (text[0] == '/' && text[1] != '/'))
        emit_doc_comment(lexer, lexer->at);
}

static void block_comment(Lexer *lexer)
{
    lexer->at += 2;
    const char *text = lexer->at;
    for (size_t depth = 1; depth > 0;) {
        if (lexer->at >= lexer->end) {
            lexer_fatal_error(lexer, lexer->start, lexer->end, "unterminated block comment");
            return;
        }

        if (lexer->at[0] == '/' && lexer->at[1] == '*') {
            depth++;
            lexer->at += 2;
        } else if (lexer->at[0] == '*' && lexer->at[1] == '/') {
            depth--;
            lexer->at += 2;
        } else {
            lexer->at++;
        }
    }

    if (text[0] == '!' || (text[0] == '*' && text[1] != '*' && text[1] != '/'))
        emit_doc_comment(lexer, lexer->at - 2);
}

bool is_keyword(Symbol text, int edition)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (edition >= keywords[i].since && vf_is_one_of(text, keywords[i].words))
            return true;
    return false;
}

bool at_raw_word(const char *at)
{
    return at[0] == 'r' && at[1] == '#' && starts_word(at + 2);
}

static void raw_word(Lexer *lexer)
{
    lexer->at += strlen("r#");
    Symbol text = read_word(lexer);
    if (vf_is_one_of(text, "_ crate self Self super"))
        lexer_error(lexer, lexer->start, lexer->at, "this keyword can't be a raw identifier");
    lexer_emit(lexer, (Token){.kind = TOKEN_IDENT, .text = text, .raw = true});
}

static void word(Lexer *lexer)
{
    Symbol text = read_word(lexer);
    if (lex_prefixed_literal(lexer, text))
        return;

    int edition = lexer->session->edition;
    char next = *lexer->at;
    if (edition >= 2021 && (next == '#' || next == '"' || next == '\''))
        lexer_error(lexer, lexer->start, lexer->at, "unknown prefix");
    lexer_emit(lexer,
               (Token){.kind = TOKEN_IDENT, .text = text, .reserved = is_keyword(text, edition)});
}

/* The punctuation that a character looks like, or NUL. */
static char lookalike(gunichar code)
{
    static const struct {
        gunichar code;
        char ascii;
    } lookalikes[] = {
        {0x037e, ';'}, {0x2010, '-'}, {0x2013, '-'}, {0x2014, '-'}, {0x2212, '-'},
        {0x02c2, '<'}, {0x02c3, '>'}, {0xff01, '!'}, {0xff08, '('}, {0xff09, ')'},
        {0xff0c, ','}, {0xff0e, '.'}, {0xff1a, ':'}, {0xff1b, ';'}, {0xff1d, '='},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lookalikes); i++)
        if (lookalikes[i].code == code)
            return lookalikes[i].ascii;
    return '\0';
}

static TokenKind punctuation_kind(char first)
{
    if (strchr("([{", first))
        return TOKEN_OPEN;
    if (strchr(")]}", first))
        return TOKEN_CLOSE;
    return TOKEN_PUNCT;
}

/* rustc skips an unknown character, but reads hundreds as the punctuation that they look like, and
 * an emoji as a part of a name. */
static void unknown_character(Lexer *lexer)
{
    gunichar code = g_utf8_get_char(lexer->at);
    const char ascii[] = {lookalike(code), '\0'};
    bool is_skipped = is_ascii(*lexer->at) || g_unichar_type(code) == G_UNICODE_SPACE_SEPARATOR;
    if (!is_skipped && !ascii[0]) {
        give_up(lexer, "unknown character");
        return;
    }

    while (lexer->at < lexer->end && g_utf8_get_char(lexer->at) == code)
        lexer->at = g_utf8_next_char(lexer->at);
    lexer_error(lexer, lexer->start, lexer->at, "unknown start of a token");
    if (!is_skipped)
        emit_text(lexer, punctuation_kind(ascii[0]), ascii);
}

static size_t punctuation_length(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(long_punctuation); i++) {
        const char *text = long_punctuation[i];
        if (text[0] == *at && strncmp(at, text, strlen(text)) == 0)
            return strlen(text);
    }
    return 1;
}

static void punctuation(Lexer *lexer)
{
    TokenKind kind = punctuation_kind(*lexer->at);
    size_t length = punctuation_length(lexer->at);
    lexer->at += length;
    Symbol text = intern_bytes(lexer->session, lexer->start, length);
    lexer_emit(lexer, (Token){.kind = kind, .text = text});
}

static void next_token(Lexer *lexer)
{
    const char *at = lexer->at;
    lexer->start = at;

    if (is_space(at))
        lexer->at = g_utf8_next_char(at);
    else if (at[0] == '/' && at[1] == '/')
        line_comment(lexer);
    else if (at[0] == '/' && at[1] == '*')
        block_comment(lexer);
    else if (at_raw_word(at))
        raw_word(lexer);
    else if (starts_word(at))
        word(lexer);
    else if (g_ascii_isdigit(*at))
        lex_number(lexer);
    else if (*at == '"')
        lex_string(lexer);
    else if (*at == '\'')
        lex_lifetime_or_char(lexer);
    else if (*at && strchr("()[]{}+-*/%^!&|=<>@.,;:#$?~", *at))
        punctuation(lexer);
    else
        unknown_character(lexer);
}

/* A first line that starts with `#!` is a shebang, unless the next token is `[`. */
static void skip_shebang(Lexer *lexer)
{
    if (!g_str_has_prefix(lexer->at, "#!"))
        return;

    g_autoptr(GArray) ahead = g_array_new(FALSE, FALSE, sizeof(Token));
    Lexer probe = *lexer;
    probe.tokens = ahead;
    probe.is_probe = true;
    probe.at += strlen("#!");
    while (probe.at < probe.end && !ahead->len)
        next_token(&probe);

    if (!ahead->len || !token_is(&g_array_index(ahead, Token, 0), "["))
        skip_line(lexer);
}

/* Unlike g_utf8_validate, allows NUL. */
static bool is_utf8(const char *at, const char *end)
{
    while (!g_utf8_validate_len(at, end - at, &at)) {
        if (*at != '\0')
            return false;
        at++;
    }
    return true;
}

const Token *lex(Session *session, const SourceFile *file, const char **problem)
{
    g_auto(TokenBuffer) out = token_buffer_new();
    Lexer lexer = {.session = session,
                   .file = file,
                   .at = file->text,
                   .end = file->text + file->length,
                   .tokens = out.tokens};
    if (!is_utf8(lexer.at, lexer.end))
        give_up(&lexer, "source that is not UTF-8");
    if (g_str_has_prefix(lexer.at, "---"))
        give_up(&lexer, "frontmatter");

    skip_shebang(&lexer);
    while (lexer.at < lexer.end)
        next_token(&lexer);

    if (!lexer.problem && !pair_delimiters(&lexer)) {
        session_abort(session);
        lexer.problem = "unbalanced delimiter";
    }
    *problem = lexer.problem;
    if (lexer.problem)
        return NULL;
    return token_buffer_finish(&out, session->arena);
}
