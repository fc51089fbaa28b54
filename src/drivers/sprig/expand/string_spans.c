/* Where a part of a string's value stands in the source. */
#include "expand/format_string.h"

/* Steps over the escape, and returns how many bytes of the value it gives. */
static size_t skip_escape(const char **at)
{
    const char *kind = *at + 1;
    if (*kind == '\n') {
        *at = kind + strspn(kind, " \t\r\n");
        return 0;
    }
    if (*kind != 'u') {
        *at += *kind == 'x' ? strlen("\\x00") : strlen("\\n");
        return 1;
    }

    gunichar character = 0;
    for (*at = kind; **at != '}'; (*at)++) {
        if (g_ascii_isxdigit(**at))
            character = character * 16 + g_ascii_xdigit_value(**at);
    }
    (*at)++;
    return g_unichar_to_utf8(character, NULL);
}

static const TextRange *map_escapes(VfArena *arena, const Token *literal, size_t length)
{
    TextRange *origins = VF_NEW_ARRAY(arena, TextRange, length + 1);
    const char *at = literal->text;
    size_t byte = 0;
    while (byte < length) {
        TextRange origin = {.begin = at - literal->text};
        size_t count = 1;
        if (*at == '\\')
            count = skip_escape(&at);
        else
            at++;

        origin.end = at - literal->text;
        for (; count > 0; count--)
            origins[byte++] = origin;
    }

    origins[length] = (TextRange){.begin = literal->length, .end = literal->length};
    return origins;
}

StringSource string_source(VfArena *arena, const Token *literal, size_t length)
{
    StringSource source = {.literal = literal, .length = length};
    if (!literal->raw && literal->length != length)
        source.origins = map_escapes(arena, literal, length);
    return source;
}

Span span_in_string(const StringSource *source, TextRange range)
{
    Span whole = source->literal->span;
    if (whole.lo == whole.hi)
        return (Span){0};

    TextRange text = range;
    if (source->origins) {
        text.begin = source->origins[range.begin].begin;
        text.end = text.begin;
        if (range.end > range.begin)
            text.end = source->origins[range.end - 1].end;
    }

    /* A raw string has its `r` at the front, and as many `#` at each end. */
    guint32 quotes = whole.hi - whole.lo - source->literal->length;
    guint32 start = whole.lo + (quotes + 1) / 2;
    return (Span){.lo = start + text.begin, .hi = start + text.end, .mark = whole.mark};
}
