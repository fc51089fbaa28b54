#include "engine_path.h"

#include "command.h"

#include <string.h>

/* Whether to replace the text from `start` to `end`, which are offsets into `bytes`. */
typedef bool MatchTest(const GString *bytes, size_t start, size_t end);

static bool is_path_character(char c)
{
    return g_ascii_isalnum(c) || !vf_is_ascii(c) || (c != '\0' && strchr("/._-+", c));
}

static bool is_whole_path(const GString *bytes, size_t start, size_t end)
{
    if (start > 0 && is_path_character(bytes->str[start - 1]))
        return false;
    return !is_path_character(bytes->str[end]);
}

/* As in "lua: no such key". */
static bool is_message_prefix(const GString *bytes, size_t start, size_t end)
{
    bool starts_line = start == 0 || bytes->str[start - 1] == '\n';
    return starts_line && bytes->str[end] == ':';
}

static void replace(GString *bytes, const char *text, MatchTest *should_replace)
{
    g_autoptr(GString) result = g_string_new("");
    size_t length = strlen(text);
    size_t done = 0;
    const char *match = memmem(bytes->str, bytes->len, text, length);
    while (match) {
        size_t start = match - bytes->str;
        g_string_append_len(result, bytes->str + done, start - done);
        done = start + length;
        g_string_append(result, should_replace(bytes, start, done) ? "$ENGINE" : text);
        match = memmem(bytes->str + done, bytes->len - done, text, length);
    }
    g_string_append_len(result, bytes->str + done, bytes->len - done);

    g_string_truncate(bytes, 0);
    g_string_append_len(bytes, result->str, result->len);
}

/* Standard output is mostly the program's own, so less is replaced there. */
static void hide_path(VfRun *run, const char *path)
{
    replace(run->err, path, is_whole_path);
    replace(run->out, path, is_message_prefix);
}

void vf_hide_engine_paths(VfRun *run, char **command, const char *program, int record_version)
{
    if (g_str_equal(command[0], "@"))
        return;

    /* Record 1 keeps an installed engine's path, as snapshots have it. It hides only a path that
     * would tell where the project is. */
    if (record_version == 1) {
        if (vf_is_relative_path(command[0]))
            hide_path(run, program);
        return;
    }

    hide_path(run, program);
    if (strchr(command[0], '/'))
        replace(run->err, basename(program), is_message_prefix);

    /* The engine may be a script, as in `python3 ./interpret.py`. */
    for (char **word = command + 1; *word; word++) {
        if (vf_is_relative_path(*word) && g_file_test(*word, G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *path = g_canonicalize_filename(*word, NULL);
            hide_path(run, path);
        }
    }
}
