#include "ids.h"

#include <stdlib.h>
#include <string.h>

static int number_at(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

/* A path holds parentheses where it names an `impl Fn(..)` parameter. */
static size_t path_length(const char *path)
{
    const char *at = path;
    for (int depth = 0; *at && (*at != ')' || depth > 0); at++)
        depth += (*at == '(') - (*at == ')');
    return at - path;
}

DefId def_id_read(VfArena *arena, const char *text)
{
    const char *start = strstr(text, "DefId(");
    const char *tilde = start ? strstr(start, " ~ ") : NULL;
    const char *hash = tilde ? strchr(tilde, '[') : NULL;
    const char *rest = hash ? strchr(hash, ']') : NULL;
    if (!rest)
        return (DefId){0};
    const char *crate = tilde + strlen(" ~ ");
    const char *numbers = start + strlen("DefId(");
    return (DefId){
        .is_local = number_at(numbers) == 0,
        .index = number_at(numbers + strcspn(numbers, ":") + 1),
        .path = vf_arena_printf(arena, "%.*s%.*s", (int)(hash - crate), crate,
                                (int)path_length(rest + 1), rest + 1),
    };
}

int def_id_local_index(const char *text)
{
    const char *start = strstr(text, "DefId(");
    return start && g_str_has_prefix(start, "DefId(0:") ? number_at(start + strlen("DefId(0:"))
                                                        : -1;
}

gpointer hir_id_key(const Dump *node)
{
    G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(guint64));
    while (node && node->first)
        node = node->first;
    int owner = def_id_local_index(dump_text(node));
    const char *dot = strrchr(dump_text(node), '.');
    if (owner < 0 || !dot)
        return NULL;
    return GSIZE_TO_POINTER(((guint64)owner + 1) << 32 | (guint32)number_at(dot + 1));
}

const char *ident_name(VfArena *arena, const Dump *ident)
{
    const char *text = dump_text(ident);
    const char *context = strrchr(text, '#');
    if (g_str_has_prefix(text, "r#") && context != text + 1)
        text += strlen("r#");
    return vf_arena_strndup(arena, text, context ? (size_t)(context - text) : strlen(text));
}

/* Reads backwards, since the file's name can hold anything. */
static bool take_number(const char *start, const char **end, const char *before, int *number)
{
    const char *at = *end;
    while (at > start && g_ascii_isdigit(at[-1]))
        at--;
    size_t length = strlen(before);
    if (at == *end || (size_t)(at - start) < length || memcmp(at - length, before, length) != 0)
        return false;
    *number = number_at(at);
    *end = at - length;
    return true;
}

Span span_read(const Dump *node)
{
    Span span = {0};
    const char *text = dump_text(node);
    const char *end = strrchr(text, ')');
    if (end && take_number(text, &end, " (#", &span.context) &&
        take_number(text, &end, ":", &span.end_column) &&
        take_number(text, &end, ": ", &span.end_line) &&
        take_number(text, &end, ":", &span.column) && take_number(text, &end, ":", &span.line)) {
        span.file = text;
        span.file_length = end - text;
    }
    return span;
}

bool same_place(const Dump *a, const Dump *b)
{
    Span x = span_read(dump_get(a, "span")), y = span_read(dump_get(b, "span"));
    return x.file && x.line == y.line && x.column == y.column && x.end_line == y.end_line &&
           x.end_column == y.end_column;
}

const char *abi_name(VfArena *arena, const char *debug_text)
{
    char *name = vf_arena_strndup(arena, debug_text, strcspn(debug_text, " "));
    if (!g_str_equal(name, "C") && !g_str_equal(name, "C-unwind") && !g_str_equal(name, "Rust"))
        for (char *at = name; *at; at++)
            *at = g_ascii_tolower(*at);
    return strstr(debug_text, "unwind: true") ? vf_arena_printf(arena, "%s-unwind", name) : name;
}
