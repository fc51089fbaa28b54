/* The text of a quoted literal, and the faults in its escapes. */
#include "syntax/token.h"

enum {
    MAX_UNICODE_DIGITS = 6
};

/* Reads a literal's text, one character or escape at a time. */
typedef struct {
    const Token *token;
    const char *at, *end;
    const char *blamed; /* a fault reaches from here to `at` */
    GString *out;
} Reader;

static bool is_single(const Token *token)
{
    return token->kind == TOKEN_CHAR || token->kind == TOKEN_BYTE;
}

static bool is_bytes(const Token *token)
{
    return token->kind == TOKEN_BYTE || token->kind == TOKEN_BYTE_STR;
}

static gunichar take(Reader *reader)
{
    gunichar code = g_utf8_get_char(reader->at);
    reader->at = g_utf8_next_char(reader->at);
    return code;
}

static const char *blame_last_character(Reader *reader, const char *fault)
{
    reader->blamed = g_utf8_prev_char(reader->at);
    return fault;
}

static int hex_value(gunichar code)
{
    return code < 0x80 ? g_ascii_xdigit_value((char)code) : -1;
}

/* Each function below returns the fault that it found, or NULL. */

/* \u{ hex-digit (hex-digit | _)* } */
static const char *unicode_escape(Reader *reader)
{
    if (reader->at == reader->end || take(reader) != '{')
        return "unicode escape without braces";

    gunichar value = 0;
    int digits = 0;
    for (;;) {
        if (reader->at == reader->end)
            return "unterminated unicode escape";

        gunichar code = take(reader);
        if (code == '}')
            break;
        if (code == '_' && digits > 0)
            continue;
        if (hex_value(code) < 0)
            return blame_last_character(reader, "invalid character in a unicode escape");

        digits++;
        if (digits <= MAX_UNICODE_DIGITS)
            value = value * 16 + hex_value(code);
    }

    if (digits == 0 || digits > MAX_UNICODE_DIGITS || !g_unichar_validate(value))
        return "invalid unicode escape";
    if (is_bytes(reader->token))
        return "unicode escape among bytes";
    g_string_append_unichar(reader->out, value);
    return NULL;
}

/* \x hex-digit hex-digit */
static const char *hex_escape(Reader *reader)
{
    int value = 0;
    for (int i = 0; i < 2; i++) {
        if (reader->at == reader->end)
            return "hex escape that is too short";

        int digit = hex_value(take(reader));
        if (digit < 0)
            return blame_last_character(reader, "invalid character in a hex escape");
        value = value * 16 + digit;
    }

    bool is_unicode = reader->token->kind == TOKEN_CHAR || reader->token->kind == TOKEN_STR;
    if (is_unicode && value > 0x7f)
        return "hex escape out of range";
    g_string_append_c(reader->out, (char)value);
    return NULL;
}

static const char *escape(Reader *reader)
{
    static const char letters[] = "nrt0\\'\"";
    static const char meanings[] = "\n\r\t\0\\'\"";
    if (reader->at == reader->end)
        return "backslash at the end of a literal";

    const char *letter = *reader->at ? strchr(letters, *reader->at) : NULL;
    gunichar code = take(reader);
    if (letter) {
        g_string_append_c(reader->out, meanings[letter - letters]);
        return NULL;
    }
    if (code == 'x')
        return hex_escape(reader);
    if (code == 'u')
        return unicode_escape(reader);
    if (code == '\n' && !is_single(reader->token)) {
        reader->at += strspn(reader->at, " \t\n\r");
        return NULL;
    }
    return blame_last_character(reader, "unknown escape");
}

static const char *character_or_escape(Reader *reader)
{
    const Token *token = reader->token;
    gunichar code = take(reader);
    if (code == '\\' && !token->raw)
        return escape(reader);

    if (code == '\r' || (is_single(token) && (code == '\n' || code == '\t' || code == '\'')))
        return "character that must be escaped";
    if (is_bytes(token) && code > 0x7f)
        return "non-ASCII character among bytes";
    g_string_append_unichar(reader->out, code);
    return NULL;
}

static const char *read_unit(Reader *reader)
{
    reader->blamed = reader->at;
    size_t length = reader->out->len;
    const char *fault = character_or_escape(reader);

    bool is_nul = reader->out->len > length && reader->out->str[length] == '\0';
    if (is_nul && reader->token->kind == TOKEN_C_STR)
        return "NUL in a C string";
    return fault;
}

static Reader reader_new(const Token *token, GString *out)
{
    return (Reader){
        .token = token, .at = token->text, .end = token->text + token->length, .out = out};
}

const char *literal_text(VfArena *arena, const Token *token, size_t *length)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Reader reader = reader_new(token, out);
    while (reader.at < reader.end) {
        const char *fault = read_unit(&reader);
        if (fault)
            return NULL;
    }

    *length = out->len;
    return vf_arena_strndup(arena, out->str, out->len);
}

bool literal_check_text(Session *session, const Token *token, guint32 offset)
{
    if (is_single(token) && token->length == 0) {
        session_syntax_error(session, (Span){.lo = offset, .hi = offset}, "empty character");
        return false;
    }

    g_autoptr(GString) out = g_string_new(NULL);
    Reader reader = reader_new(token, out);
    bool is_valid = true;
    while (reader.at < reader.end) {
        const char *fault = read_unit(&reader);
        Span span = {.lo = offset + (reader.blamed - token->text),
                     .hi = offset + (reader.at - token->text)};
        if (!fault && is_single(token) && reader.at < reader.end) {
            fault = "more than one character between single quotes";
            span = token->span;
        }
        if (!fault)
            continue;

        session_syntax_error(session, span, fault);
        is_valid = false;
        if (is_single(token))
            break;
    }
    return is_valid;
}
