#include "ty_reader.h"

#include <string.h>

bool reader_eat(TyReader *reader, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(reader->at, text, length) != 0)
        return false;

    reader->at += length;
    return true;
}

const char *reader_take(TyReader *reader, size_t length)
{
    const char *taken = vf_arena_strndup(reader->arena, reader->at, length);
    reader->at += length;
    return taken;
}

bool reader_is_at(const TyReader *reader, const char *characters)
{
    return *reader->at == '\0' || strchr(characters, *reader->at) != NULL;
}

void reader_skip_to(TyReader *reader, const char *stops)
{
    int depth = 0;
    while (*reader->at) {
        /* The `>` of an arrow is not a bracket. */
        if (reader_eat(reader, "->"))
            continue;

        bool closes = reader_is_at(reader, ")]}>");
        if (depth == 0 && (closes || reader_is_at(reader, stops)))
            return;

        if (closes)
            depth--;
        else if (reader_is_at(reader, "([{<"))
            depth++;
        reader->at++;
    }
}

void reader_leave_bracket(TyReader *reader)
{
    reader_skip_to(reader, "");
    if (*reader->at)
        reader->at++;
}

void reader_set_unknown(TyReader *reader, Ty *ty, const char *start)
{
    const char *first_word = vf_arena_strndup(reader->arena, start, strcspn(start, " ,([{<>}])"));
    *ty = (Ty){.kind = TY_UNKNOWN, .name = first_word};
}
