#include "verdictfs/base.h"

#include <string.h>

#define MARK "//@"
#define BLANKS " \t"

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

static const char *find_mark(const VfDirectiveReader *reader, const char *line, const char *end)
{
    if (reader->may_follow_code)
        return g_strrstr_len(line, end - line, MARK);

    const char *start = skip_blanks(line);
    return strncmp(start, MARK, strlen(MARK)) == 0 ? start : NULL;
}

static char *copy_stripped(VfArena *arena, const char *start, const char *end)
{
    return g_strstrip(vf_arena_strndup(arena, start, end - start));
}

/* Splits what stands between the mark and the line's end. */
static VfDirective parse(VfArena *arena, const char *start, const char *end)
{
    VfDirective directive = {0};
    start = skip_blanks(start);
    const char *closing_bracket = memchr(start, ']', end - start);
    if (*start == '[' && closing_bracket) {
        directive.revisions = copy_stripped(arena, start + 1, closing_bracket);
        start = closing_bracket + 1;
    }

    directive.text = copy_stripped(arena, start, end);
    size_t name_length = strcspn(directive.text, ":" BLANKS);
    directive.name = vf_arena_strndup(arena, directive.text, name_length);

    const char *after_name = skip_blanks(directive.text + name_length);
    if (*after_name == ':')
        directive.value = skip_blanks(after_name + 1);
    return directive;
}

bool vf_directive_next(VfDirectiveReader *reader, VfDirective *directive)
{
    while (*reader->rest) {
        const char *line = reader->rest;
        const char *end = strchrnul(line, '\n');
        reader->rest = *end ? end + 1 : end;
        reader->line++;

        const char *mark = find_mark(reader, line, end);
        if (!mark)
            continue;

        *directive = parse(reader->arena, mark + strlen(MARK), end);
        directive->line = reader->line;
        directive->column = (int)(mark - line) + 1;
        if (*directive->text)
            return true;
    }
    return false;
}
