#include "verdictfs/base.h"

#include <string.h>

/* It comes with text that is copied from a web page. */
#define NO_BREAK_SPACE "\xc2\xa0"

/* `open` is at a quote. NULL if nothing closes it. */
static char *find_closing_quote(char *open)
{
    for (char *at = open + 1; *at; at++) {
        if (*at == *open)
            return at;
        if (*open == '"' && *at == '\\' && at[1])
            at++;
    }
    return NULL;
}

/* Also turns each no-break space that is not quoted into plain spaces. */
static void cut_shell_comment(char *line)
{
    for (char *at = line; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == '\'' || *at == '"') {
            /* A quote that is never closed is an apostrophe. */
            char *close = find_closing_quote(at);
            if (close)
                at = close;
        } else if (g_str_has_prefix(at, NO_BREAK_SPACE)) {
            memset(at, ' ', strlen(NO_BREAK_SPACE));
        } else if (*at == '#' && (at == line || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

/* Returns what is left of the line without its comment and outer blanks. */
static const char *strip_line(char *line, VfIniDialect dialect)
{
    if (dialect == VF_INI_CONFIG)
        cut_shell_comment(line);
    g_strstrip(line);

    bool is_comment = *line == '#' || (dialect == VF_INI_CONFIG && *line == ';');
    return is_comment ? "" : line;
}

static void parse_header(VfArena *arena, VfIniLine *line, VfIniDialect dialect)
{
    line->kind = VF_INI_BAD_HEADER;
    if (!g_str_has_suffix(line->text, "]"))
        return;

    char *name = vf_arena_strndup(arena, line->text + 1, strlen(line->text) - strlen("[]"));
    if (dialect == VF_INI_CONFIG)
        g_strstrip(name);
    else if (!*name || strpbrk(name, "[]"))
        return;

    line->kind = VF_INI_HEADER;
    line->name = name;
}

static void parse_line(VfArena *arena, VfIniLine *line, VfIniDialect dialect)
{
    const char *equals = strchr(line->text, '=');
    bool may_be_header = dialect == VF_INI_KEY_FILE || !equals;

    if (*line->text == '[' && may_be_header) {
        parse_header(arena, line, dialect);
    } else if (equals) {
        line->kind = VF_INI_PAIR;
        line->name = g_strchomp(vf_arena_strndup(arena, line->text, equals - line->text));
        line->value = g_strchug(vf_arena_strdup(arena, equals + 1));
    } else {
        line->kind = VF_INI_TEXT;
    }
}

VfList vf_ini_parse(VfArena *arena, const char *text, VfIniDialect dialect)
{
    VfList lines = {0};
    char *rest = vf_arena_strdup(arena, text);
    for (int number = 1; rest; number++) {
        const char *stripped = strip_line(strsep(&rest, "\n"), dialect);
        if (!*stripped)
            continue;

        VfIniLine *line = VF_NEW(arena, VfIniLine);
        line->number = number;
        line->text = stripped;
        parse_line(arena, line, dialect);
        vf_list_push(arena, &lines, line);
    }
    return lines;
}
