#include "known_file.h"

#include <errno.h>
#include <string.h>

#define HEADER "# verdictfs known failures, version "
#define BLANKS " \t"
/* A name with any other character is written as a JSON string. */
#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+./"

enum {
    VERSION = 1,
    MAX_FILE_SIZE = 1 << 30,
};

/* Takes the name off the start of a line. NULL if it is a malformed JSON string. */
static const char *take_name(VfArena *arena, char **rest)
{
    char *start = *rest;
    if (*start != '"')
        return strsep(rest, BLANKS);

    char *end = start + 1;
    while (*end && *end != '"') {
        if (*end == '\\' && end[1])
            end++;
        end++;
    }
    if (*end == '"')
        end++;

    *rest = end;
    return vf_json_string(arena, vf_json_parse(arena, start, end - start, NULL));
}

/* At the end of the line, `rest` is NULL and the word is "". */
static const char *take_word(char **rest)
{
    if (!*rest)
        return "";

    *rest += strspn(*rest, BLANKS);
    return strsep(rest, BLANKS);
}

static bool parse_entry(KnownFile *file, VfArena *arena, char *line, GError **error)
{
    if (g_str_has_prefix(line, "<<<<<<<"))
        return vf_fail(error, "a merge conflict; keep either side, and run 'verdictfs bless'");

    char *rest = line;
    const char *name = take_name(arena, &rest);
    const char *status_word = take_word(&rest);
    const char *fingerprint = take_word(&rest);
    const char *count_word = take_word(&rest);

    VfStatus status;
    guint64 count;
    bool has_status = vf_status_from_name(status_word, &status);
    bool has_count = g_ascii_string_to_unsigned(count_word, 10, 0, G_MAXUINT, &count, NULL);
    if (!name || !has_status || !vf_status_fails(status) || !has_count)
        return vf_fail(error, "expected 'FIXTURE STATUS FINGERPRINT COUNT'");

    KnownEntry *entry = VF_NEW(arena, KnownEntry);
    *entry = (KnownEntry){
        .status = status,
        .fingerprint = fingerprint,
        .difference_count = count,
        .comment = rest ? g_strchug(rest) : "",
    };
    g_hash_table_insert(file->entries, (char *)name, entry);
    return true;
}

static bool parse_line(KnownFile *file, VfArena *arena, char *line, GError **error)
{
    if (g_str_has_prefix(line, HEADER)) {
        gint64 version = g_ascii_strtoll(line + strlen(HEADER), NULL, 10);
        if (version > VERSION)
            return vf_fail(error, "written by a newer verdictfs");
    }

    if (*line == '\0' || *line == '#')
        return true;
    return parse_entry(file, arena, line, error);
}

bool vf_known_file_read(KnownFile *file, VfArena *arena, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) text = vf_read_file(file->path, MAX_FILE_SIZE, &failure);
    if (!text && errno == ENOENT)
        return true;
    if (!text)
        return vf_fail(error, "%s", failure->message);
    file->exists = true;

    vf_text_clean(text);
    if (strlen(text->str) < text->len)
        return vf_fail(error, "%s: holds NUL bytes; save it as UTF-8, not UTF-16", file->path);

    char *rest = vf_arena_strdup(arena, text->str);
    for (int number = 1; rest; number++) {
        char *line = strsep(&rest, "\r\n");
        if (!parse_line(file, arena, g_strstrip(line), &failure))
            return vf_fail(error, "%s:%d: %s", file->path, number, failure->message);
    }
    return true;
}

GPtrArray *vf_known_file_names(const KnownFile *file)
{
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter each;
    void *name;
    g_hash_table_iter_init(&each, file->entries);
    while (g_hash_table_iter_next(&each, &name, NULL))
        g_ptr_array_add(names, name);

    g_ptr_array_sort(names, vf_text_compare);
    return names;
}

static void append_entry(GString *text, const char *name, const KnownEntry *entry)
{
    if (strspn(name, PLAIN_CHARACTERS) == strlen(name))
        g_string_append(text, name);
    else
        vf_json_quote(text, name, strlen(name));

    g_string_append_printf(text, " %s %s %u", vf_status_name(entry->status), entry->fingerprint,
                           entry->difference_count);
    if (*entry->comment)
        g_string_append_printf(text, "  %s", entry->comment);
    g_string_append_c(text, '\n');
}

bool vf_known_file_write(const KnownFile *file, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, HEADER "%d. 'verdictfs bless' writes this file.\n", VERSION);

    g_autoptr(GPtrArray) names = vf_known_file_names(file);
    for (guint i = 0; i < names->len; i++) {
        /* git can merge changes to two entries only if a line stands between them. */
        g_string_append_c(text, '\n');
        append_entry(text, names->pdata[i], g_hash_table_lookup(file->entries, names->pdata[i]));
    }
    return vf_replace_file(file->path, text->str, text->len, error);
}
