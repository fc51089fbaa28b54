/* A case's name. Known failures and snapshots hold these names, so the rules must not change. */
#include "cases.h"

#include <string.h>

enum {
    MAX_WORDS_LENGTH = 24,
    MAX_GIVEN_LENGTH = 160, /* leaves room for a snapshot's ending */
    HASH_DIGITS = 8,
};

static void append_hash(GString *name, VfHash hash)
{
    VfHashText text = vf_hash_text(hash);
    g_string_append_len(name, text.text, HASH_DIGITS);
}

/* What can't stand in a folder's name, or would hide the folder, is spelled as in a URL. */
static GString *escape_name(const char *text, size_t length)
{
    GString *name = g_string_new(NULL);
    size_t at = 0;
    while (at < length && name->len < MAX_GIVEN_LENGTH) {
        size_t size = vf_utf8_length(text + at, length - at);
        bool is_hiding = at == 0 && *text == '.';
        if (size == 0 || is_hiding || text[at] == '/' || g_ascii_iscntrl(text[at])) {
            g_string_append_printf(name, "%%%02X", (unsigned char)text[at]);
            at++;
        } else {
            g_string_append_len(name, text + at, (gssize)size);
            at += size;
        }
    }

    if (at < length) {
        g_string_append_c(name, '-');
        append_hash(name, vf_hash(text, length));
    }
    return name;
}

/* NULL if the group `name` is absent or blank. */
static GString *given_name(const VfCase *test_case)
{
    const VfCasePart *part = vf_case_part(test_case, VF_CASE_NAME);
    if (!part)
        return NULL;

    const char *start = part->text;
    const char *end = start + part->length;
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (start < end && g_ascii_isspace(end[-1]))
        end--;
    return start < end ? escape_name(start, end - start) : NULL;
}

/* The first expected part that lies between the two places, and isn't empty; or NULL. */
static const VfCasePart *next_expected(const VfCase *test_case, const char *start, const char *end)
{
    const VfCasePart *next = NULL;
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (!part->is_expected || part->length == 0 || part->text < start || part->text >= end)
            continue;
        if (!next || part->text < next->text)
            next = part;
    }
    return next;
}

/* The expected output is left out, so that `bless` renames nothing. */
static GString *own_text(const VfCase *test_case, const VfCasePart *part)
{
    GString *text = g_string_new(NULL);
    const char *start = part->text;
    const char *end = start + part->length;
    while (start < end) {
        const VfCasePart *expected = next_expected(test_case, start, end);
        g_string_append_len(text, start, (expected ? expected->text : end) - start);
        start = expected ? expected->text + expected->length : end;
    }
    return text;
}

/* Appends words in lower case, each with a '-' after it. */
static void append_first_words(GString *name, const GString *text)
{
    for (size_t i = 0; i <= text->len && name->len <= MAX_WORDS_LENGTH; i++) {
        if (g_ascii_isalnum(text->str[i]) && name->len < MAX_WORDS_LENGTH)
            g_string_append_c(name, g_ascii_tolower(text->str[i]));
        else if (name->len > 0 && name->str[name->len - 1] != '-')
            g_string_append_c(name, '-');
    }
}

/* The first words of the part that comes first in the file, and a hash of all parts. */
static GString *derived_name(const VfCase *test_case)
{
    VfHash hash = {0};
    const VfCasePart *first = NULL;
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (part->is_expected)
            continue;

        g_autoptr(GString) text = own_text(test_case, part);
        vf_hash_add(&hash, text->str, text->len);
        if (text->len > 0 && (!first || part->text < first->text))
            first = part;
    }

    GString *name = g_string_new(NULL);
    if (first) {
        g_autoptr(GString) text = own_text(test_case, first);
        append_first_words(name, text);
    }
    append_hash(name, hash);
    return name;
}

/* Cases with the same text are NAME, NAME-2, NAME-3 and so on. `counts` has how often each derived
 * name has come up. */
static GString *numbered_name(const VfCase *test_case, GHashTable *counts)
{
    GString *name = derived_name(test_case);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name->str)) + 1;
    g_hash_table_insert(counts, g_strdup(name->str), GUINT_TO_POINTER(count));
    if (count > 1)
        g_string_append_printf(name, "-%u", count);
    return name;
}

bool vf_name_cases(VfCaseFile *file, GError **error)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < file->cases.len; i++) {
        VfCase *test_case = file->cases.at[i];
        g_autoptr(GString) name = given_name(test_case);
        if (!name)
            name = numbered_name(test_case, counts);

        const VfCase *earlier = g_hash_table_lookup(by_name, name->str);
        if (earlier)
            return vf_fail(error, "%s:%u: two cases are named '%s'; the first is in line %u",
                           file->name, test_case->line, name->str, earlier->line);

        test_case->name = vf_arena_strdup(file->arena, name->str);
        g_hash_table_insert(by_name, (char *)test_case->name, test_case);
    }
    return true;
}
