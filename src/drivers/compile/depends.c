/* Reads the rule for make in which a compiler lists the files that it read. */
#include "compile.h"

#include <string.h>

/* Puts the word at `text` into `word`, without make's escapes, and returns its end. */
static const char *read_word(const char *text, GString *word)
{
    g_string_truncate(word, 0);
    while (*text && !g_ascii_isspace(*text)) {
        bool is_escape = text[0] == '\\' && (text[1] == ' ' || text[1] == '#');
        if (is_escape || (text[0] == '$' && text[1] == '$'))
            text++;
        g_string_append_c(word, *text);
        text++;
    }
    return text;
}

void depends_read(const Workspace *workspace, VfList *names)
{
    g_autoptr(GString) rule = vf_read_file(workspace->depends, MAX_CODE_SIZE, NULL);
    if (!rule)
        return;

    /* A target ends with ':', so it is the name of no file of ours. */
    g_autoptr(GString) word = g_string_new(NULL);
    const char *text = rule->str;
    while (*text) {
        if (g_ascii_isspace(*text)) {
            text++;
            continue;
        }

        text = read_word(text, word);
        g_autofree char *path = g_canonicalize_filename(word->str, workspace->work);
        const char *name = vf_path_below(path, workspace->work);
        if (name)
            vf_list_push(workspace->arena, names, vf_arena_strdup(workspace->arena, name));
    }
}
