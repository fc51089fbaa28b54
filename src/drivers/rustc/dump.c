#include "dump.h"

#include <string.h>

/* `{:#?}` gives each value a line, and escapes the line breaks in strings. So a line's first and
 * last characters tell the structure, whatever a type, a string or a file name in between holds. */

/* A node whose closing bracket has not been read yet. */
typedef struct {
    Dump *node;
    Dump *last_child;
} OpenNode;

static bool is_opening_bracket(char c)
{
    return c == '{' || c == '(' || c == '[';
}

static bool is_closing_bracket(char c)
{
    return c == '}' || c == ')' || c == ']';
}

static char closing_bracket_for(char opening)
{
    switch (opening) {
    case '(':
        return ')';
    case '[':
        return ']';
    default:
        return '}';
    }
}

/* If the line starts with "key: ", moves that into the node. Returns the rest of the line. */
static char *cut_key(Dump *node, char *line)
{
    char *end = line;
    while (g_ascii_isalnum(*end) || *end == '_')
        end++;
    if (end == line || end[0] != ':' || end[1] != ' ')
        return line;

    *end = '\0';
    node->key = line;
    return end + strlen(": ");
}

/* Sets the node's text, without the bracket or comma that ends the line. */
static void cut_text(Dump *node, const char *text, char *end)
{
    if (end > text && is_opening_bracket(end[-1])) {
        end--;
        node->bracket = *end;
        if (end > text && end[-1] == ' ')
            end--;
    } else if (end > text && end[-1] == ',') {
        end--;
    }

    *end = '\0';
    node->text = text;
}

static void append_child(OpenNode *parent, Dump *child)
{
    if (parent->last_child)
        parent->last_child->next = child;
    else
        parent->node->first = child;
    parent->last_child = child;
    parent->node->count++;
}

/* Returns false if the line closes a bracket that is not open. */
static bool read_line(VfArena *arena, GArray *stack, char *line, char *end)
{
    OpenNode *parent = &g_array_index(stack, OpenNode, stack->len - 1);
    if (is_closing_bracket(*line)) {
        bool is_at_root = stack->len == 1;
        if (is_at_root || *line != closing_bracket_for(parent->node->bracket))
            return false;
        g_array_set_size(stack, stack->len - 1);
        return true;
    }

    Dump *node = VF_NEW(arena, Dump);
    node->gap = parent->node->gap;
    if (parent->node->bracket == '{')
        line = cut_key(node, line);
    cut_text(node, line, end);
    append_child(parent, node);

    if (node->bracket) {
        OpenNode opened = {.node = node};
        g_array_append_val(stack, opened);
    }
    return true;
}

/* Most of a dump is indentation, so this skips eight spaces at a time. */
static char *skip_spaces(char *at, const char *end)
{
    while (end - at >= 8 && memcmp(at, "        ", 8) == 0)
        at += 8;
    while (at < end && *at == ' ')
        at++;
    return at;
}

const Dump *dump_read(VfArena *arena, GString *text, DumpGap *gap)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(OpenNode));
    OpenNode root = {.node = VF_NEW(arena, Dump)};
    root.node->text = "";
    root.node->gap = gap;
    g_array_append_val(stack, root);

    char *text_end = text->str + text->len;
    char *line = skip_spaces(text->str, text_end);
    while (line < text_end) {
        char *line_end = memchr(line, '\n', text_end - line);
        if (!line_end)
            line_end = text_end;
        if (line_end > line && !read_line(arena, stack, line, line_end))
            return NULL;
        line = skip_spaces(line_end + 1, text_end);
    }

    bool is_balanced = stack->len == 1;
    return is_balanced ? root.node : NULL;
}

const char *dump_take_gap(VfArena *arena, DumpGap *gap)
{
    if (!gap->path)
        return NULL;

    int key_length = (int)strcspn(gap->path, ".");
    const char *field =
        vf_arena_printf(arena, "field `%.*s` of `%s`", key_length, gap->path, gap->struct_name);
    *gap = (DumpGap){0};
    return field;
}

/* Only a struct has fields. Any other node is another variant than the caller is looking for. */
static void note_gap(const Dump *node, const char *path)
{
    bool is_struct = node && node->bracket == '{';
    if (is_struct && !node->gap->path)
        *node->gap = (DumpGap){.struct_name = node->text, .path = path};
}

static const Dump *child_with_key(const Dump *node, const char *key, size_t length)
{
    DUMP_EACH (child, node)
        if (child->key && strncmp(child->key, key, length) == 0 && child->key[length] == '\0')
            return child;
    return NULL;
}

const Dump *dump_get(const Dump *node, const char *key)
{
    const Dump *child = child_with_key(node, key, strlen(key));
    if (!child)
        note_gap(node, key);
    return child;
}

const Dump *dump_at(const Dump *node, guint index)
{
    const Dump *child = node ? node->first : NULL;
    for (; child && index > 0; index--)
        child = child->next;
    return child;
}

const Dump *dump_last(const Dump *node)
{
    return dump_at(node, dump_count(node) - 1);
}

const Dump *dump_find(const Dump *node, const char *name)
{
    DUMP_EACH (child, node)
        if (dump_is(child, name))
            return child;
    return NULL;
}

const Dump *dump_some(const Dump *node)
{
    return dump_is(node, "Some") ? node->first : NULL;
}

static const Dump *follow_path(const Dump *node, const char *path, bool is_required)
{
    while (node && *path) {
        size_t length = strcspn(path, ".");
        if (g_ascii_isdigit(*path)) {
            node = dump_at(node, *path - '0');
        } else {
            const Dump *child = child_with_key(node, path, length);
            if (!child && is_required)
                note_gap(node, path);
            node = child;
        }

        path += length;
        if (*path == '.')
            path++;
    }
    return node;
}

const Dump *dump_path(const Dump *node, const char *path)
{
    return follow_path(node, path, /*is_required=*/true);
}

const Dump *dump_optional(const Dump *node, const char *path)
{
    return follow_path(node, path, /*is_required=*/false);
}

const char *dump_text(const Dump *node)
{
    return node ? node->text : "";
}

guint dump_count(const Dump *node)
{
    return node ? node->count : 0;
}

bool dump_is(const Dump *node, const char *name)
{
    /* Comparing the first characters saves most calls of strcmp. */
    return node && node->text[0] == name[0] && strcmp(node->text, name) == 0;
}

bool dump_flag(const Dump *node, const char *key)
{
    return dump_is(dump_get(node, key), "true");
}

int dump_number(const Dump *node)
{
    const char *text = dump_text(node);
    const char *digits = text + strcspn(text, "0123456789");

    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &number, NULL))
        return -1;
    return (int)number;
}

void dump_flatten(GString *out, const Dump *node)
{
    g_string_append(out, dump_text(node));
    if (!node || !node->bracket)
        return;

    /* Only braces have spaces around them: `Name { a: 1 }`, but `Name(1)` and `[1]`. */
    bool has_braces = node->bracket == '{';
    if (has_braces)
        g_string_append(out, " { ");
    else
        g_string_append_c(out, node->bracket);

    DUMP_EACH (child, node) {
        if (child->key) {
            g_string_append(out, child->key);
            g_string_append(out, ": ");
        }
        dump_flatten(out, child);
        if (child->next)
            g_string_append(out, ", ");
        else if (has_braces)
            g_string_append_c(out, ' ');
    }
    g_string_append_c(out, closing_bracket_for(node->bracket));
}

void dump_walk(const Dump *node, bool (*visit)(const Dump *node, void *data), void *data)
{
    if (!node)
        return;

    bool wants_children = visit(node, data);
    if (!wants_children)
        return;
    DUMP_EACH (child, node)
        dump_walk(child, visit, data);
}

static char escaped_character(char letter)
{
    switch (letter) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case '0':
        return '\0';
    default:
        return letter;
    }
}

/* Reads what follows a backslash, such as `n` or `u{e9}`. Returns the escape's last character. */
static const char *unescape(GString *out, const char *at)
{
    if (g_str_has_prefix(at, "u{")) {
        char *end = NULL;
        g_string_append_unichar(out, g_ascii_strtoull(at + strlen("u{"), &end, 16));
        return end;
    }

    g_string_append_c(out, escaped_character(*at));
    return at;
}

bool dump_unquote(GString *out, const Dump *node)
{
    const char *text = dump_text(node);
    size_t length = strlen(text);
    bool starts_with_quote = text[0] == '"' || text[0] == '\'';
    if (!starts_with_quote || length < 2 || text[length - 1] != text[0])
        return false;

    for (const char *at = text + 1; at < text + length - 1; at++) {
        if (*at == '\\')
            at = unescape(out, at + 1);
        else
            g_string_append_c(out, *at);
    }
    return true;
}

const void *dump_row(const Dump *node, const void *rows, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        const void *row = (const char *)rows + i * size;
        const char *const *name = row;
        if (dump_is(node, *name))
            return row;
    }
    return NULL;
}
