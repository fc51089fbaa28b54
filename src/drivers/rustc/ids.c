#include "ids.h"

#include <stdlib.h>
#include <string.h>

#define DEF_ID_PREFIX "DefId("
/* The crate that is being compiled has the number 0. */
#define LOCAL_DEF_ID_PREFIX "DefId(0:"

/* A large odd number, whose multiples lie far apart. */
#define OWNER_SPREAD 2654435761U

static int number_at(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

/* The length up to the DefId's closing parenthesis. A path has parentheses of its own where it
 * names an `impl Fn(..)` parameter. */
static size_t path_length(const char *path)
{
    int depth = 0;
    size_t length = 0;
    for (; path[length]; length++) {
        if (path[length] == ')' && depth == 0)
            break;
        if (path[length] == '(')
            depth++;
        else if (path[length] == ')')
            depth--;
    }
    return length;
}

/* "DefId(" crate-number ":" index " ~ " crate-name "[" hash "]" ("::" step)* ")" */
DefId def_id_read(VfArena *arena, const char *text)
{
    const char *start = strstr(text, DEF_ID_PREFIX);
    const char *tilde = start ? strstr(start, " ~ ") : NULL;
    const char *hash_start = tilde ? strchr(tilde, '[') : NULL;
    const char *hash_end = hash_start ? strchr(hash_start, ']') : NULL;
    if (!hash_end)
        return (DefId){0};

    const char *crate_number = start + strlen(DEF_ID_PREFIX);
    const char *index = crate_number + strcspn(crate_number, ":") + 1;
    const char *crate_name = tilde + strlen(" ~ ");
    const char *steps = hash_end + 1;
    return (DefId){
        .is_local = number_at(crate_number) == 0,
        .index = number_at(index),
        .path = vf_arena_printf(arena, "%.*s%.*s", (int)(hash_start - crate_name), crate_name,
                                (int)path_length(steps), steps),
    };
}

int def_id_local_index(const char *text)
{
    const char *start = strstr(text, DEF_ID_PREFIX);
    if (!start || !g_str_has_prefix(start, LOCAL_DEF_ID_PREFIX))
        return -1;
    return number_at(start + strlen(LOCAL_DEF_ID_PREFIX));
}

gpointer hir_id_key(const Dump *node)
{
    while (node && node->first)
        node = node->first;

    int owner = def_id_local_index(dump_text(node));
    const char *dot = strrchr(dump_text(node), '.');
    if (owner < 0 || !dot)
        return NULL;

    /* The owner is counted from 1, so that no key is NULL. */
    G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(guint64));
    guint64 high_half = (guint64)owner + 1;
    guint32 local_id = number_at(dot + 1);

    /* GLib hashes only the low half of a pointer, so the owner must show there too. */
    guint32 low_half = local_id + (guint32)owner * OWNER_SPREAD;
    return GSIZE_TO_POINTER(high_half << 32 | low_half);
}

const char *ident_name(VfArena *arena, const Dump *ident)
{
    const char *text = dump_text(ident);
    const char *context = strrchr(text, '#');
    if (!context)
        return vf_arena_strdup(arena, text);

    /* `r#0` is not raw: it is the name `r` in the context 0. */
    if (g_str_has_prefix(text, "r#") && context != text + 1)
        text += strlen("r#");
    return vf_arena_strndup(arena, text, context - text);
}

/* If the text from `start` to `*end` ends with `separator` and a number, reads the number and moves
 * `*end` back to the separator. */
static bool take_last_number(const char *start, const char **end, const char *separator,
                             int *number)
{
    const char *digits = *end;
    while (digits > start && g_ascii_isdigit(digits[-1]))
        digits--;
    if (digits == *end)
        return false;

    size_t length = strlen(separator);
    if ((size_t)(digits - start) < length || memcmp(digits - length, separator, length) != 0)
        return false;

    *number = number_at(digits);
    *end = digits - length;
    return true;
}

/* Reads backwards, since a file name can hold anything. `no-location (#1)` has only a context. */
Span span_read(const Dump *node)
{
    Span span = {0};
    const char *text = dump_text(node);
    const char *end = strrchr(text, ')');
    if (!end)
        return span;

    if (!take_last_number(text, &end, " (#", &span.context))
        return span;
    if (!take_last_number(text, &end, ":", &span.end_column))
        return span;
    if (!take_last_number(text, &end, ": ", &span.end_line))
        return span;
    if (!take_last_number(text, &end, ":", &span.column))
        return span;
    if (!take_last_number(text, &end, ":", &span.line))
        return span;

    span.file = text;
    span.file_length = end - text;
    return span;
}

bool same_place(const Dump *a, const Dump *b)
{
    Span first = span_read(dump_get(a, "span"));
    Span second = span_read(dump_get(b, "span"));
    bool has_same_start = first.line == second.line && first.column == second.column;
    bool has_same_end = first.end_line == second.end_line && first.end_column == second.end_column;
    return first.file && has_same_start && has_same_end;
}

const char *abi_name(VfArena *arena, const char *debug_text)
{
    static const char *const capitalized[] = {"C", "C-unwind", "Rust", NULL};

    char *name = vf_arena_strndup(arena, debug_text, strcspn(debug_text, " "));
    if (!g_strv_contains(capitalized, name)) {
        for (char *at = name; *at; at++)
            *at = g_ascii_tolower(*at);
    }

    if (strstr(debug_text, "unwind: true"))
        return vf_arena_printf(arena, "%s-unwind", name);
    return name;
}
