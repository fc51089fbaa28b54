/* Replaces the text of a case's part, and makes sure that the file still has the same cases. */
#include "cases.h"
#include "corpus.h"

#include <string.h>

static bool has_text(const VfCasePart *part, const char *text, size_t length)
{
    return part->length == length && memcmp(part->text, text, length) == 0;
}

/* Whether the part has an edited one in it, or is in one, so that it changes with that. */
static bool follows_edit(const VfCase *test_case, const VfCasePart *part, GHashTable *edits)
{
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *other = &test_case->parts[i];
        if (!g_hash_table_contains(edits, other))
            continue;
        if (vf_case_part_is_within(other, part) || vf_case_part_is_within(part, other))
            return true;
    }
    return false;
}

/* `edits` maps a part to its new text. */
static bool is_as_intended(const VfCase *before, const VfCase *after, GHashTable *edits)
{
    for (guint i = 0; i < before->part_count; i++) {
        const VfCasePart *old = &before->parts[i];
        const VfCasePart *new = &after->parts[i];
        const GString *text = g_hash_table_lookup(edits, old);
        if (text && !has_text(new, text->str, text->len))
            return false;
        if (!follows_edit(before, old, edits) && !has_text(new, old->text, old->length))
            return false;
    }
    return true;
}

/* One edit, seen in the piece of the file from two cases before it to two cases after it. */

static const VfCase *case_at(const VfCaseFile *file, guint index)
{
    return file->cases.at[index];
}

static const char *end_of(const VfCase *test_case)
{
    return test_case->text + test_case->length;
}

/* The piece's first case is the one before the edited case, if there is one. */
static VfCaseFile *split_around(const VfCaseEdit *edit, GError **error)
{
    const VfCaseFile *file = edit->test_case->file;
    guint index = edit->test_case->index;

    /* The outermost two cases are only there for the pattern to look behind and ahead at. */
    const char *start = file->text->str;
    size_t search_start = file->search_start;
    guint line = file->first_line;
    if (index >= 2) {
        const VfCase *behind = case_at(file, index - 2);
        start = behind->text;
        search_start = behind->length;
        line = behind->line;
    }

    const char *end = file->text->str + file->text->len;
    if (index + 2 < file->cases.len)
        end = end_of(case_at(file, index + 2));

    /* A group in a lookaround may lie far from its match. */
    const char *part_end = edit->part->text + edit->part->length;
    if (edit->part->text < start + search_start || part_end > end) {
        vf_fail(error, "the group '%s' lies outside the case", edit->part->group);
        return NULL;
    }

    GString *text = g_string_new_len(start, edit->part->text - start);
    g_string_append_len(text, edit->text->str, (gssize)edit->text->len);
    g_string_append_len(text, part_end, end - part_end);

    bool ends_line = text->len == 0 || text->str[text->len - 1] == '\n';
    if (end == file->text->str + file->text->len && !ends_line)
        g_string_append_c(text, '\n');
    return vf_case_file_split_piece(file, text, search_start, line, error);
}

/* The edited case in the piece; NULL unless it and its neighbours are as intended. */
static VfCase *find_edited_case(const VfCaseFile *piece, const VfCaseEdit *edit)
{
    const VfCaseFile *file = edit->test_case->file;
    guint index = edit->test_case->index;
    guint first = index > 0 ? index - 1 : 0;
    guint count = MIN(index + 2, file->cases.len) - first;

    bool reaches_last_case = first + count == file->cases.len;
    if (piece->cases.len < count || (reaches_last_case && piece->cases.len > count))
        return NULL;

    g_autoptr(GHashTable) edits = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(edits, (void *)edit->part, edit->text);
    for (guint i = 0; i < count; i++)
        if (!is_as_intended(case_at(file, first + i), case_at(piece, i), edits))
            return NULL;
    return piece->cases.at[index - first];
}

static void fail_for_other_split(const VfCaseEdit *edit, GError **error)
{
    const VfCasePart *part = edit->part;
    const GString *text = edit->text;
    bool ends_line = text->len > 0 && text->str[text->len - 1] == '\n';
    char after = part->text[part->length];
    bool is_before_line_end =
        part->length > 0 && part->text[part->length - 1] != '\n' && after == '\n';

    const char *hint = "";
    if (ends_line && is_before_line_end)
        hint = "; the text ends with a newline, which the group leaves out";
    else if (text->len > 0 && !ends_line && !is_before_line_end)
        hint = "; the text doesn't end with a newline";

    vf_fail(error, "%s:%u: with that text for '%s', the file would not split into the same cases%s",
            edit->test_case->file->name, part->line, part->group, hint);
}

VfFixture *vf_fixture_edited(const VfFixture *fixture, const VfCaseEdit *edit, GError **error)
{
    if (!edit->part->is_matched) {
        vf_fail(error, "%s:%u: the case has no place for '%s'; add an empty one",
                edit->test_case->file->name, edit->test_case->line, edit->part->group);
        return NULL;
    }

    g_autoptr(VfCaseFile) piece = split_around(edit, error);
    if (!piece)
        return NULL;

    VfCase *edited = find_edited_case(piece, edit);
    if (!edited) {
        fail_for_other_split(edit, error);
        return NULL;
    }

    edited->name = vf_arena_strdup(piece->arena, edit->test_case->name);
    return vf_fixture_with_case(fixture, edited);
}

/* All edits of a file, in its bytes. */

/* Goes through a file's bytes by the offsets of its text, which has no BOM and no CR before a LF.
 */
typedef struct {
    const GString *bytes;
    size_t byte_offset, text_offset;
    bool has_crlf;    /* the last line that was passed ends so; at first, the first line */
    bool is_past_end; /* it has passed the last newline, which only the text has */
} Reader;

static Reader start_reading(const GString *bytes)
{
    const char *newline = memchr(bytes->str, '\n', bytes->len);
    return (Reader){
        .bytes = bytes,
        .byte_offset = g_str_has_prefix(bytes->str, VF_UTF8_BOM) ? strlen(VF_UTF8_BOM) : 0,
        .has_crlf = newline && newline > bytes->str && newline[-1] == '\r',
    };
}

/* Returns the offset in the bytes. */
static size_t read_up_to(Reader *reader, size_t text_offset)
{
    for (; reader->text_offset < text_offset; reader->text_offset++) {
        if (reader->byte_offset == reader->bytes->len) {
            reader->is_past_end = true;
            break;
        }

        const char *at = reader->bytes->str + reader->byte_offset;
        bool is_crlf = at[0] == '\r' && at[1] == '\n';
        if (is_crlf || at[0] == '\n')
            reader->has_crlf = is_crlf;
        reader->byte_offset += is_crlf ? 2 : 1;
    }
    return reader->byte_offset;
}

static void append_lines(GString *out, const GString *text, bool has_crlf)
{
    for (size_t at = 0; at < text->len; at++) {
        if (has_crlf && text->str[at] == '\n')
            g_string_append_c(out, '\r');
        g_string_append_c(out, text->str[at]);
    }
}

static int compare_edits(const void *first, const void *second)
{
    const VfCaseEdit *a = first;
    const VfCaseEdit *b = second;
    if (a->part->text == b->part->text)
        return 0;
    return a->part->text < b->part->text ? -1 : 1;
}

static GString *splice(const VfCaseFile *file, const GString *bytes, GArray *edits)
{
    GString *out = g_string_sized_new(bytes->len);
    Reader reader = start_reading(bytes);
    size_t copied = 0;

    g_array_sort(edits, compare_edits);
    for (guint i = 0; i < edits->len; i++) {
        const VfCaseEdit *edit = &g_array_index(edits, VfCaseEdit, i);
        size_t offset = edit->part->text - file->text->str;
        size_t start = read_up_to(&reader, offset);
        g_string_append_len(out, bytes->str + copied, (gssize)(start - copied));
        if (reader.is_past_end && out->str[out->len - 1] != '\n')
            g_string_append(out, reader.has_crlf ? "\r\n" : "\n");
        append_lines(out, edit->text, reader.has_crlf);
        copied = read_up_to(&reader, offset + edit->part->length);
    }

    g_string_append_len(out, bytes->str + copied, (gssize)(bytes->len - copied));
    return out;
}

static bool has_same_cases(const VfCaseFile *before, const VfCaseFile *after, const GArray *edits)
{
    if (before->cases.len != after->cases.len)
        return false;

    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edits->len; i++) {
        const VfCaseEdit *edit = &g_array_index(edits, VfCaseEdit, i);
        g_hash_table_insert(texts, (void *)edit->part, edit->text);
    }

    for (guint i = 0; i < before->cases.len; i++) {
        const VfCase *old = case_at(before, i);
        const VfCase *new = case_at(after, i);
        if (!g_str_equal(old->name, new->name) || !is_as_intended(old, new, texts))
            return false;
    }
    return true;
}

GString *vf_apply_case_edits(const GString *bytes, GArray *edits, GError **error)
{
    const VfCaseFile *before = g_array_index(edits, VfCaseEdit, 0).test_case->file;
    g_autoptr(GString) text = vf_case_file_text(bytes);
    if (!g_string_equal(text, before->text)) {
        vf_fail(error, "%s has changed meanwhile", before->name);
        return NULL;
    }

    g_autoptr(GString) edited = splice(before, bytes, edits);
    g_autoptr(VfCaseFile) after = vf_case_file_split(before->pattern, before->name, edited, NULL);
    if (!after || !has_same_cases(before, after, edits)) {
        vf_fail(error, "%s would not split into the same cases", before->name);
        return NULL;
    }
    return g_steal_pointer(&edited);
}
