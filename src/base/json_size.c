/* How much memory JSON takes, worked out without allocating any. */
#include "verdictfs/base.h"

enum {
    INDENT = 2,
    UNICODE_ESCAPE_LENGTH = 6,
    /* Two levels of indentation, two quotes, a comma and a newline. */
    LINE_OVERHEAD = 2 * INDENT + 4,
};

typedef struct {
    size_t indented_length, values;
} Measure;

/* The length of the string token at `text`, or of all that is left if it doesn't end. */
static size_t string_length(const char *text, size_t left)
{
    size_t at = 1;
    while (at < left && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return MIN(at + 1, left);
}

static Measure measure(const char *text, size_t length)
{
    Measure total = {.indented_length = 1, .values = 1};
    size_t depth = 0;
    for (size_t at = 0, step; at < length; at += step) {
        step = 1;
        switch (text[at]) {
        case ' ':
        case '\n':
            continue;
        case '"':
            step = string_length(text + at, length - at);
            break;
        case ':':
            total.indented_length++;
            break;
        case '[':
        case '{':
            depth = MIN(depth + 1, VF_JSON_MAX_DEPTH);
            G_GNUC_FALLTHROUGH;
        case ',':
            total.values++;
            total.indented_length += 1 + INDENT * depth;
            break;
        case ']':
        case '}':
            depth = MAX(depth, 1) - 1;
            total.indented_length += 1 + INDENT * depth;
            break;
        default:
            break;
        }
        total.indented_length += step;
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
            total += 2 + LINE_OVERHEAD;
        else if (byte == '"' || byte == '\\')
            total += 2;
        else if (byte < ' ' || byte == 0x7f || (byte >= 0x80 && !is_utf8))
            total += UNICODE_ESCAPE_LENGTH;
        else
            total++;
    }
    return total;
}
