#include "abridge.h"

#include "expansions.h"

#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    MAX_SOURCE_SIZE = 64 << 20,
    MIN_BLANKED_SIZE = 16 << 10
};

typedef struct {
    GString *text;
    GPtrArray *lines;       /* where each starts in `text` */
    const char *first_call; /* what follows may be a macro's argument, and must stay */
    GArray *bodies;         /* the Ranges to blank */
} Source;

typedef struct {
    char *start;
    char *end;
} Range;

static bool is_character_literal(const char *text, const char *at)
{
    return at > text && at[-1] == '\'' && at[1] == '\'';
}

/* The first `!` that may belong to a macro call, or the end. This errs towards seeing one. */
static const char *find_first_call(const GString *text)
{
    const char *at = strchr(text->str, '!');
    for (; at; at = strchr(at + 1, '!')) {
        bool is_inner_doc = at - text->str >= 2 && g_str_has_prefix(at - 2, "//!");
        bool is_inner_attribute = at > text->str && at[-1] == '#';
        bool is_comparison = at[1] == '=';
        if (!is_inner_doc && !is_inner_attribute && !is_comparison &&
            !is_character_literal(text->str, at))
            return at;
    }
    return text->str + text->len;
}

static bool may_have_attribute(Range body)
{
    for (const char *at = body.start; at < body.end; at++) {
        if (*at == '#' && !is_character_literal(body.start, at))
            return true;
    }
    return false;
}

static void source_free(void *data)
{
    Source *source = data;
    if (!source)
        return;

    g_string_free(source->text, TRUE);
    g_ptr_array_unref(source->lines);
    g_array_unref(source->bodies);
    g_free(source);
}

static Source *source_read(const char *folder, const char *file)
{
    g_autofree char *path = g_strconcat(folder, file, NULL);
    g_autoptr(GString) text = vf_read_file(path, MAX_SOURCE_SIZE, NULL);
    if (!text || !g_utf8_validate_len(text->str, text->len, NULL))
        return NULL;

    if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));

    GPtrArray *lines = g_ptr_array_new();
    g_ptr_array_add(lines, text->str);
    for (char *at = strchr(text->str, '\n'); at; at = strchr(at + 1, '\n'))
        g_ptr_array_add(lines, at + 1);

    Source *source = g_new(Source, 1);
    source->first_call = find_first_call(text);
    source->lines = lines;
    source->bodies = g_array_new(FALSE, FALSE, sizeof(Range));
    source->text = g_steal_pointer(&text);
    return source;
}

/* Both count from 1, and a column is a character. NULL if the file has no such place. */
static char *source_at(const Source *source, int line, int column)
{
    if (line < 1 || (guint)line > source->lines->len)
        return NULL;

    char *at = source->lines->pdata[line - 1];
    for (int i = 1; i < column; i++) {
        if (*at == '\0' || *at == '\n')
            return NULL;
        at = g_utf8_next_char(at);
    }
    return at;
}

/* Notes the body as one to blank, if it can be. Returns the number of bytes that this saves. */
static size_t source_add_body(Source *source, Span span)
{
    Range body = {
        .start = source_at(source, span.line, span.column),
        .end = source_at(source, span.end_line, span.end_column),
    };
    if (!body.start || !body.end || body.end <= body.start + 1)
        return 0;
    if (body.end > source->first_call || may_have_attribute(body))
        return 0;

    g_array_append_val(source->bodies, body);
    return body.end - body.start;
}

/* Makes the body an empty block of the same lines and columns. A character becomes one space, so
 * its further bytes are set to NUL, to be taken out. */
static void blank(Range body)
{
    char *last = body.start;
    for (char *at = body.start; at < body.end; at++) {
        bool continues_character = (*at & 0xC0) == 0x80;
        if (continues_character || *at == '\0') {
            *at = '\0';
        } else if (*at != '\n') {
            *at = ' ';
            last = at;
        }
    }
    *body.start = '{';
    *last = '}';
}

static bool source_write_blanked(Source *source, const char *path)
{
    for (guint i = 0; i < source->bodies->len; i++)
        blank(g_array_index(source->bodies, Range, i));

    g_autoptr(GString) kept = g_string_new(NULL);
    for (size_t i = 0; i < source->text->len; i++) {
        if (source->text->str[i] != '\0')
            g_string_append_c(kept, source->text->str[i]);
    }
    return vf_replace_file(path, kept->str, kept->len, NULL);
}

/* Links each entry of `original` that `copy` lacks, and so on in the folders that `copy` has. */
static bool link_the_rest(const char *original, const char *copy)
{
    g_autoptr(GDir) entries = g_dir_open(original, 0, NULL);
    if (!entries)
        return false;

    bool is_linked = true;
    const char *name = g_dir_read_name(entries);
    for (; name && is_linked; name = g_dir_read_name(entries)) {
        g_autofree char *target = vf_path_join(original, name);
        g_autofree char *link = vf_path_join(copy, name);
        if (g_file_test(link, G_FILE_TEST_IS_DIR))
            is_linked = link_the_rest(target, link);
        else if (!g_file_test(link, G_FILE_TEST_EXISTS))
            is_linked = symlink(target, link) == 0;
    }
    return is_linked;
}

/* Every file is written before any link is made, so that no write can reach the original. */
static const char *write_copy(const Compiler *compiler, GHashTable *sources)
{
    const char *copy = vf_arena_printf(compiler->arena, "%s/abridged", compiler->scratch);
    vf_remove_tree(copy);

    GHashTableIter iter;
    gpointer file = NULL;
    gpointer source = NULL;
    g_hash_table_iter_init(&iter, sources);
    while (g_hash_table_iter_next(&iter, &file, &source)) {
        g_autofree char *path = vf_path_join(copy, file);
        if (source && !source_write_blanked(source, path))
            return NULL;
    }

    g_autofree char *current = g_get_current_dir();
    g_autofree char *original = g_path_is_absolute(compiler->folder)
                                    ? g_strdup(compiler->folder)
                                    : vf_path_join(current, compiler->folder);
    return link_the_rest(original, copy) ? copy : NULL;
}

/* A procedural macro sees the body of its item, and `include_str!` the whole of a file. */
static bool may_read_bodies(VfList contexts)
{
    for (guint i = 0; i < contexts.len; i++) {
        const Expansion *expansion = contexts.at[i];
        if (!expansion)
            continue;
        if (is_procedural(expansion) || g_str_has_prefix(expansion->name, "include"))
            return true;
    }
    return false;
}

/* In the copy, a path that climbs out of a folder would lead somewhere else. */
static bool has_module_outside(const Hir *hir)
{
    for (guint i = 0; i < hir->items.len; i++) {
        const HirDef *item = hir->items.at[i];
        const Dump *contents = dump_path(dump_find(item->kind, "Mod"), "spans.inner_span");
        if (strstr(dump_text(contents), "../"))
            return true;
    }
    return false;
}

const char *abridge_program(const Compiler *compiler, const Hir *hir, VfList contexts)
{
    if (may_read_bodies(contexts) || has_module_outside(hir))
        return NULL;

    /* file → Source, or NULL if it can't be read */
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_free);
    size_t blanked_size = 0;
    for (guint i = 0; i < hir->items.len; i++) {
        const HirDef *item = hir->items.at[i];
        if (!vf_is_one_of(dump_text(item->kind), "Fn Const Static"))
            continue;

        Span span = span_read(dump_path(hir_body(hir, item->kind), "value.span"));
        if (!span.file || span.context != 0 || *span.file == '/')
            continue;

        g_autofree char *file = g_strndup(span.file, span.file_length);
        if (!g_hash_table_contains(sources, file))
            g_hash_table_insert(sources, g_strdup(file), source_read(compiler->folder, file));

        Source *source = g_hash_table_lookup(sources, file);
        if (source)
            blanked_size += source_add_body(source, span);
    }
    return blanked_size >= MIN_BLANKED_SIZE ? write_copy(compiler, sources) : NULL;
}
