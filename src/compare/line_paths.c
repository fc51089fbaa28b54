#include "line_paths.h"

#include <string.h>

enum {
    INDENT_WIDTH = 2
};

typedef struct {
    int line;           /* on which the value starts */
    int index;          /* among its siblings */
    size_t path_length; /* up to the end of this value's step */
} Level;

LinePaths vf_line_paths_new(const Lines *lines)
{
    return (LinePaths){
        .lines = lines,
        .levels = g_array_new(FALSE, TRUE, sizeof(Level)),
        .path = g_string_new(NULL),
    };
}

void vf_line_paths_clear(LinePaths *paths)
{
    g_array_unref(paths->levels);
    vf_string_free(paths->path);
}

static bool is_closing_bracket(char character)
{
    return character == ']' || character == '}';
}

bool vf_is_closing_line(const Lines *lines, int line)
{
    const char *text = vf_line_text(lines, line);
    return is_closing_bracket(text[strspn(text, " ")]);
}

static Level *level_at(const LinePaths *paths, guint depth)
{
    return &g_array_index(paths->levels, Level, depth);
}

static void read_line(LinePaths *paths)
{
    const char *text = vf_line_text(paths->lines, paths->lines_read);
    size_t indent = strspn(text, " ");
    guint depth = indent / INDENT_WIDTH;

    bool follows_sibling = paths->levels->len > depth;
    g_array_set_size(paths->levels, depth + 1);
    if (!is_closing_bracket(text[indent])) {
        Level *level = level_at(paths, depth);
        *level =
            (Level){.line = paths->lines_read, .index = follows_sibling ? level->index + 1 : 0};
    }

    /* Only the steps above this line's own still hold. */
    guint steps_above = depth > 0 ? depth - 1 : 0;
    paths->valid_steps = MIN(paths->valid_steps, steps_above);
    paths->lines_read++;
}

/* For a line that opens a container: its bracket stands before its newline. */
static bool opens_array(const Lines *lines, int line)
{
    return vf_line_text(lines, line)[vf_line_length(lines, line) - 2] == '[';
}

/* With both its quotes. */
static size_t string_token_length(const char *token)
{
    size_t length = 1;
    while (token[length] != '"')
        length += token[length] == '\\' ? 2 : 1;
    return length + 1;
}

static void append_step(LinePaths *paths, guint depth)
{
    const Level *level = level_at(paths, depth);
    const Level *parent = level_at(paths, depth - 1);
    if (opens_array(paths->lines, parent->line)) {
        vf_json_path_index(paths->path, level->index);
        return;
    }

    const char *token = vf_line_text(paths->lines, level->line) + (size_t)depth * INDENT_WIDTH;
    g_autoptr(GString) key = g_string_new(NULL);
    vf_json_unquote(key, token, string_token_length(token));
    vf_json_path_key(paths->path, key->str, key->len);
}

const char *vf_line_path(LinePaths *paths, int line)
{
    while (paths->lines_read <= line)
        read_line(paths);

    g_string_truncate(paths->path, level_at(paths, paths->valid_steps)->path_length);
    for (guint depth = paths->valid_steps + 1; depth < paths->levels->len; depth++) {
        append_step(paths, depth);
        level_at(paths, depth)->path_length = paths->path->len;
        paths->valid_steps = depth;
    }
    return paths->path->len ? paths->path->str : ".";
}
