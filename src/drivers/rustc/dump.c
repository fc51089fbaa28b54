#include "dump.h"

#include <string.h>

/* `{:#?}` gives each value a line, and escapes the line breaks in strings. So a line's first and
 * last characters tell the structure, whatever a type, a string or a file name in between holds. */

typedef struct {
    Dump *node, *last_child;
} Open;

static char closer_of(char bracket)
{
    return bracket == '(' ? ')' : bracket == '[' ? ']' : '}';
}

static char *cut_key(Dump *node, char *line)
{
    char *end = line;
    while (g_ascii_isalnum(*end) || *end == '_')
        end++;
    if (end == line || end[0] != ':' || end[1] != ' ')
        return line;
    *end = '\0';
    node->key = line;
    return end + 2;
}

static Dump *add_value(VfArena *arena, Open *parent, char *line, char *end)
{
    Dump *node = VF_NEW(arena, Dump);
    char *text = parent->node->bracket == '{' ? cut_key(node, line) : line;
    if (end > text && (end[-1] == '{' || end[-1] == '(' || end[-1] == '[')) {
        node->bracket = *--end;
        end -= end > text && end[-1] == ' ';
    } else if (end > text && end[-1] == ',') {
        end--;
    }
    *end = '\0';
    node->text = text;

    *(parent->last_child ? &parent->last_child->next : &parent->node->first) = node;
    parent->last_child = node;
    parent->node->count++;
    return node;
}

static bool read_line(VfArena *arena, GArray *stack, char *line, char *end)
{
    Open *parent = &g_array_index(stack, Open, stack->len - 1);
    if (*line == '}' || *line == ')' || *line == ']') {
        if (stack->len == 1 || *line != closer_of(parent->node->bracket))
            return false;
        g_array_set_size(stack, stack->len - 1);
        return true;
    }
    Open value = {add_value(arena, parent, line, end)};
    if (value.node->bracket)
        g_array_append_val(stack, value);
    return true;
}

/* Most of a dump is indentation. */
static char *skip_spaces(char *at, const char *end)
{
    while (end - at >= 8 && memcmp(at, "        ", 8) == 0)
        at += 8;
    while (at < end && *at == ' ')
        at++;
    return at;
}

const Dump *dump_read(VfArena *arena, GString *text)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Open));
    Open root = {VF_NEW(arena, Dump)};
    root.node->text = "";
    g_array_append_val(stack, root);

    char *limit = text->str + text->len;
    for (char *line = text->str; line < limit;) {
        line = skip_spaces(line, limit);
        char *end = line < limit ? memchr(line, '\n', limit - line) : NULL;
        end = end ? end : limit;
        if (end > line && !read_line(arena, stack, line, end))
            return NULL;
        line = end + 1;
    }
    return stack->len == 1 ? root.node : NULL;
}

static const Dump *get_sized(const Dump *node, const char *key, size_t length)
{
    DUMP_EACH (child, node)
        if (child->key && strncmp(child->key, key, length) == 0 && !child->key[length])
            return child;
    return NULL;
}

const Dump *dump_get(const Dump *node, const char *key)
{
    return get_sized(node, key, strlen(key));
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

const Dump *dump_path(const Dump *node, const char *path)
{
    while (node && *path) {
        size_t length = strcspn(path, ".");
        node = g_ascii_isdigit(*path) ? dump_at(node, *path - '0') : get_sized(node, path, length);
        path += length + (path[length] == '.');
    }
    return node;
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
    return node && node->text[0] == name[0] && strcmp(node->text, name) == 0;
}

bool dump_flag(const Dump *node, const char *key)
{
    return dump_is(dump_get(node, key), "true");
}

int dump_number(const Dump *node)
{
    const char *digits = dump_text(node) + strcspn(dump_text(node), "0123456789");
    guint64 number = 0;
    return g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &number, NULL) ? (int)number : -1;
}

void dump_flatten(GString *out, const Dump *node)
{
    g_string_append(out, dump_text(node));
    if (!node || !node->bracket)
        return;
    bool braces = node->bracket == '{';
    g_string_append(out, braces ? " { " : node->bracket == '(' ? "(" : "[");
    DUMP_EACH (child, node) {
        if (child->key)
            g_string_append(g_string_append(out, child->key), ": ");
        dump_flatten(out, child);
        g_string_append(out, child->next ? ", " : braces ? " " : "");
    }
    g_string_append_c(out, closer_of(node->bracket));
}

void dump_walk(const Dump *node, bool (*visit)(const Dump *node, void *data), void *data)
{
    if (node && visit(node, data))
        DUMP_EACH (child, node)
            dump_walk(child, visit, data);
}

/* Reads what follows a backslash, and returns the last character of the escape. */
static const char *unescape(GString *out, const char *at)
{
    if (at[0] == 'u' && at[1] == '{') {
        char *end = NULL;
        g_string_append_unichar(out, g_ascii_strtoull(at + 2, &end, 16));
        return end;
    }
    g_string_append_c(out, *at == 'n'   ? '\n'
                           : *at == 'r' ? '\r'
                           : *at == 't' ? '\t'
                           : *at == '0' ? '\0'
                                        : *at);
    return at;
}

bool dump_unquote(GString *out, const Dump *node)
{
    const char *text = dump_text(node);
    size_t length = strlen(text);
    if (length < 2 || (*text != '"' && *text != '\'') || text[length - 1] != *text)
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
    for (const char *row = rows; count > 0; count--, row += size)
        if (dump_is(node, *(const char *const *)(const void *)row))
            return row;
    return NULL;
}
