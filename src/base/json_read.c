/* One reader serves parsing and re-indenting. It keeps its own stack, so depth costs no C stack. */
#include "verdictfs/base.h"

#include <string.h>

typedef struct {
    const char *start, *at, *end;
    const char *problem;
    char closers[VF_JSON_MAX_DEPTH];
    int depth;
    const char *key;
    size_t key_length;

    VfJsonWriter *writer; /* when re-indenting */
    size_t limit;
    VfArena *arena; /* when parsing */
    VfJson *open, *last;
} Reader;

static bool refuse(Reader *reader, const char *problem)
{
    reader->problem = reader->at < reader->end ? problem : "the text ends too early";
    return false;
}

static char peek(const Reader *reader)
{
    return reader->at < reader->end ? *reader->at : '\0';
}

static bool accept(Reader *reader, char wanted)
{
    if (peek(reader) != wanted)
        return false;
    reader->at++;
    return true;
}

static void skip_space(Reader *reader)
{
    const char *at = reader->at;
    while (reader->end - at >= 8 && memcmp(at + (*at == '\n'), "       ", 7) == 0)
        at += 7;
    while (at < reader->end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    reader->at = at;
}

static bool scan_escape(Reader *reader)
{
    if (accept(reader, 'u')) {
        for (int i = 0; i < 4; i++, reader->at++)
            if (!g_ascii_isxdigit(peek(reader)))
                return refuse(reader, "\\u needs four hex digits");
        return true;
    }
    if (!peek(reader) || !strchr("\"\\/bfnrt", peek(reader)))
        return refuse(reader, "unknown escape");
    reader->at++;
    return true;
}

static bool scan_string(Reader *reader)
{
    reader->at++;
    while (!accept(reader, '"')) {
        unsigned char byte = peek(reader);
        if (byte < 0x20)
            return refuse(reader, "a raw control character in a string");
        if (byte >= 0x80) {
            if ((gint32)g_utf8_get_char_validated(reader->at, reader->end - reader->at) < 0)
                return refuse(reader, "bytes that are not UTF-8");
            reader->at = g_utf8_next_char(reader->at);
        } else if (*reader->at++ == '\\' && !scan_escape(reader)) {
            return false;
        }
    }
    return true;
}

static bool scan_digits(Reader *reader)
{
    const char *first = reader->at;
    while (g_ascii_isdigit(peek(reader)))
        reader->at++;
    return reader->at > first || refuse(reader, "expected a digit");
}

/* number = "-"? ("0" | digits) ("." digits)? (("e" | "E") ("+" | "-")? digits)? */
static bool scan_number(Reader *reader)
{
    accept(reader, '-');
    if (!accept(reader, '0') && !scan_digits(reader))
        return false;
    if (accept(reader, '.') && !scan_digits(reader))
        return false;
    if (!accept(reader, 'e') && !accept(reader, 'E'))
        return true;
    if (!accept(reader, '+'))
        accept(reader, '-');
    return scan_digits(reader);
}

static bool accept_word(Reader *reader, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, word, length) != 0)
        return false;
    reader->at += length;
    return true;
}

static bool scan_scalar(Reader *reader, VfJsonType *type)
{
    char first = peek(reader);
    if (first == '"') {
        *type = VF_JSON_STRING;
        return scan_string(reader);
    }
    if (first == '-' || g_ascii_isdigit(first)) {
        *type = VF_JSON_NUMBER;
        return scan_number(reader);
    }
    *type = first == 'n' ? VF_JSON_NULL : VF_JSON_BOOL;
    return accept_word(reader, "null") || accept_word(reader, "true") ||
           accept_word(reader, "false") || refuse(reader, "expected a value");
}

static void add_node(Reader *reader, VfJsonType type, const char *text)
{
    VfJson *node = VF_NEW(reader->arena, VfJson);
    *node = (VfJson){.type = type, .text = text, .length = reader->at - text};
    node->parent = reader->open;
    if (reader->open) {
        node->index = reader->open->count++;
        *(node->index ? &reader->last->next : &reader->open->first) = node;
        if (reader->open->type == VF_JSON_OBJECT) {
            node->key = reader->key;
            node->key_length = reader->key_length;
        }
    }
    reader->last = node;
}

static bool read_key(Reader *reader)
{
    skip_space(reader);
    reader->key = reader->at;
    if (peek(reader) != '"')
        return refuse(reader, "expected a key in double quotes");
    if (!scan_string(reader))
        return false;
    reader->key_length = reader->at - reader->key;
    if (reader->writer)
        vf_json_spelled_key(reader->writer, reader->key, reader->key_length);
    skip_space(reader);
    return accept(reader, ':') || refuse(reader, "expected ':'");
}

static bool open_container(Reader *reader)
{
    if (reader->depth == VF_JSON_MAX_DEPTH)
        return refuse(reader, "nested deeper than the limit of 10000 levels");
    const char *bracket = reader->at++;
    reader->closers[reader->depth++] = *bracket == '{' ? '}' : ']';
    if (reader->writer) {
        vf_json_open(reader->writer, *bracket);
    } else {
        add_node(reader, *bracket == '{' ? VF_JSON_OBJECT : VF_JSON_ARRAY, bracket);
        reader->open = reader->last;
    }
    return true;
}

static bool accept_closer(Reader *reader)
{
    skip_space(reader);
    if (reader->depth == 0 || !accept(reader, reader->closers[reader->depth - 1]))
        return false;
    reader->depth--;
    if (reader->writer) {
        vf_json_close(reader->writer, reader->closers[reader->depth]);
    } else {
        reader->last = reader->open;
        reader->last->length = reader->at - reader->last->text;
        reader->open = reader->last->parent;
    }
    return true;
}

static bool read_scalar(Reader *reader)
{
    const char *text = reader->at;
    VfJsonType type;
    if (!scan_scalar(reader, &type))
        return false;
    if (reader->writer)
        vf_json_put_spelled(reader->writer, text, reader->at - text);
    else
        add_node(reader, type, text);
    return true;
}

static bool is_too_long(const Reader *reader)
{
    return reader->writer && reader->writer->out->len > reader->limit;
}

static bool read_document(Reader *reader)
{
    accept_word(reader, "\xEF\xBB\xBF");
    while (!is_too_long(reader)) {
        if (reader->depth && reader->closers[reader->depth - 1] == '}' && !read_key(reader))
            return false;
        skip_space(reader);
        if (peek(reader) == '{' || peek(reader) == '[') {
            if (!open_container(reader))
                return false;
            if (!accept_closer(reader))
                continue;
        } else if (!read_scalar(reader)) {
            return false;
        }
        while (accept_closer(reader))
            continue;
        if (reader->depth == 0)
            return reader->at == reader->end || refuse(reader, "more text after the value");
        if (!accept(reader, ','))
            return refuse(reader, "expected ',' or a closing bracket");
    }
    return false;
}

static bool read_or_explain(Reader *reader, const char *text, size_t length, GError **error)
{
    if (length > G_MAXINT32)
        return vf_fail(error, "longer than the limit of 2 GiB");
    reader->start = reader->at = text;
    reader->end = text + length;
    bool well_formed = read_document(reader);
    if (is_too_long(reader))
        return vf_fail(error, "once indented, longer than the limit of %zu MiB",
                       reader->limit >> 20);
    if (well_formed)
        return true;
    size_t line = 1, column = 1;
    for (const char *at = reader->start; at < reader->at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    return vf_fail(error, "line %zu, column %zu: %s", line, column, reader->problem);
}

const VfJson *vf_json_parse(VfArena *arena, const char *text, size_t length, GError **error)
{
    Reader reader = {.arena = arena};
    return read_or_explain(&reader, text, length, error) ? reader.last : NULL;
}

GString *vf_json_reindent(const char *text, size_t length, size_t limit, GError **error)
{
    g_autoptr(GString) out = g_string_sized_new(length + 1);
    Reader reader = {.writer = &(VfJsonWriter){.out = out}, .limit = limit};
    return read_or_explain(&reader, text, length, error) ? g_steal_pointer(&out) : NULL;
}

static bool has_key(const VfJson *member, const char *key)
{
    if (!memchr(member->key, '\\', member->key_length))
        return member->key_length - 2 == strlen(key) &&
               memcmp(member->key + 1, key, member->key_length - 2) == 0;
    g_autoptr(GString) name = g_string_new(NULL);
    vf_json_unquote(name, member->key, member->key_length);
    return name->len == strlen(key) && g_str_equal(name->str, key);
}

const VfJson *vf_json_get(const VfJson *object, const char *key)
{
    VF_JSON_EACH (member, object)
        if (member->key && has_key(member, key))
            return member;
    return NULL;
}

const char *vf_json_string(VfArena *arena, const VfJson *value)
{
    if (!value || value->type != VF_JSON_STRING)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    vf_json_unquote(text, value->text, value->length);
    return vf_arena_strndup(arena, text->str, text->len);
}

gint64 vf_json_int(const VfJson *value, gint64 fallback)
{
    char digits[24] = "";
    gint64 number;
    if (!value || value->type != VF_JSON_NUMBER || value->length >= sizeof digits)
        return fallback;
    memcpy(digits, value->text, value->length);
    return g_ascii_string_to_signed(digits, 10, G_MININT64, G_MAXINT64, &number, NULL) ? number
                                                                                       : fallback;
}

bool vf_json_is_true(const VfJson *value)
{
    return value && value->type == VF_JSON_BOOL && *value->text == 't';
}
