/* How much memory JSON takes, worked out without allocating any. */
#include "verdictfs/base.h"

enum {
    SHORT_ESCAPE_LENGTH = 2,
    UNICODE_ESCAPE_LENGTH = 6,
    /* Two levels of indentation, two quotes, a comma and a newline. */
    LINE_OVERHEAD = 2 * VF_JSON_INDENT + 4,
};

typedef struct {
    size_t indented_length, values;
} Measure;

/* The length of the string token at `text`, or of all that is left if it doesn't end. */
static size_t string_length(const char *text, size_t left)
{
    size_t at = 1;
    while (at < left && text[at] != '"')
        at += text[at] == '\\' ? SHORT_ESCAPE_LENGTH : 1;
    return MIN(at + 1, left);
}

static size_t line_break_length(size_t depth)
{
    return 1 + VF_JSON_INDENT * depth;
}

/* Counts a value and a line break at each comma and opening bracket, even in an empty container. */
static Measure measure(const char *text, size_t length)
{
    /* The final newline, and the outermost value. */
    Measure total = {.indented_length = 1, .values = 1};
    size_t depth = 0;
    size_t at = 0;
    while (at < length) {
        size_t token_length = 1;
        switch (text[at]) {
        case ' ':
        case '\n':
            at++;
            continue;
        case '"':
            token_length = string_length(text + at, length - at);
            break;
        case ':':
            total.indented_length++; /* the space after it */
            break;
        case '[':
        case '{':
            depth = MIN(depth + 1, VF_JSON_MAX_DEPTH);
            G_GNUC_FALLTHROUGH;
        case ',':
            total.values++;
            total.indented_length += line_break_length(depth);
            break;
        case ']':
        case '}':
            if (depth > 0)
                depth--;
            total.indented_length += line_break_length(depth);
            break;
        default:
            break;
        }

        total.indented_length += token_length;
        at += token_length;
    }
    return total;
}

size_t vf_json_max_indented_length(const char *text, size_t length)
{
    return measure(text, length).indented_length;
}

size_t vf_json_max_values(const char *text, size_t length)
{
    return measure(text, length).values;
}

size_t vf_json_max_lines_length(const char *bytes, size_t length)
{
    bool is_utf8 = g_utf8_validate_len(bytes, length, NULL);
    size_t total = LINE_OVERHEAD;
    for (size_t at = 0; at < length; at++) {
        unsigned char byte = bytes[at];
        if (byte == '\n')
            total += SHORT_ESCAPE_LENGTH + LINE_OVERHEAD;
        else if (byte == '"' || byte == '\\')
            total += SHORT_ESCAPE_LENGTH;
        else if (g_ascii_iscntrl(byte) || (!vf_is_ascii(byte) && !is_utf8))
            total += UNICODE_ESCAPE_LENGTH;
        else
            total++;
    }
    return total;
}
