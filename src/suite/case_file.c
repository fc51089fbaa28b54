/* Splits a file's text into cases. */
#include "cases.h"

#include <string.h>

/* A place in the text. It moves from part to part, so that the text is counted through once. */
typedef struct {
    size_t offset;
    guint line, column;
} Cursor;

typedef struct {
    const VfCasePattern *pattern;
    VfCaseFile *file;
    const char **file_names; /* for each group */
    Cursor cursor;           /* at the last match */
} Splitter;

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

static guint column_at(const char *text, size_t offset)
{
    guint column = 1;
    for (; offset > 0 && text[offset - 1] != '\n'; offset--)
        if (starts_character(text[offset - 1]))
            column++;
    return column;
}

static void move_cursor(Cursor *cursor, const char *text, size_t offset)
{
    /* A group in a lookbehind starts before its match. */
    if (offset < cursor->offset) {
        for (; cursor->offset > offset; cursor->offset--)
            if (text[cursor->offset - 1] == '\n')
                cursor->line--;
        cursor->column = column_at(text, offset);
    }

    for (; cursor->offset < offset; cursor->offset++) {
        if (text[cursor->offset] == '\n') {
            cursor->line++;
            cursor->column = 1;
        } else if (starts_character(text[cursor->offset])) {
            cursor->column++;
        }
    }
}

/* An entry of PCRE2's vector of offsets. */
typedef struct {
    size_t start, end;
} Span;

static Span span_of(const size_t *offsets, size_t number)
{
    return (Span){.start = offsets[2 * number], .end = offsets[2 * number + 1]};
}

static VfCasePart read_part(const Splitter *splitter, const size_t *offsets, guint index)
{
    const CaseGroup *group = splitter->pattern->groups.at[index];
    Span span = {.start = PCRE2_UNSET};
    for (guint i = 0; i < group->numbers.len && span.start == PCRE2_UNSET; i++)
        span = span_of(offsets, GPOINTER_TO_UINT(group->numbers.at[i]));

    const char *text = splitter->file->text->str;
    bool is_matched = span.start != PCRE2_UNSET;
    Cursor cursor = splitter->cursor;
    if (is_matched)
        move_cursor(&cursor, text, span.start);

    return (VfCasePart){
        .group = group->name,
        .file_name = splitter->file_names[index],
        .text = text + cursor.offset,
        .length = is_matched ? span.end - span.start : 0,
        .line = cursor.line,
        .column = cursor.column,
        .is_matched = is_matched,
        .is_expected = group->is_expected,
    };
}

static void add_case(Splitter *splitter, const size_t *offsets)
{
    size_t start = span_of(offsets, 0).start;
    size_t end = span_of(offsets, 0).end;

    /* A pattern may start with the end of the line before the case. */
    VfCaseFile *file = splitter->file;
    while (start + 1 < end && file->text->str[start] == '\n')
        start++;
    move_cursor(&splitter->cursor, file->text->str, start);

    guint part_count = splitter->pattern->groups.len;
    VfCasePart *parts = VF_NEW_ARRAY(file->arena, VfCasePart, part_count);
    for (guint i = 0; i < part_count; i++)
        parts[i] = read_part(splitter, offsets, i);

    VfCase *test_case = VF_NEW(file->arena, VfCase);
    *test_case = (VfCase){
        .file = file,
        .index = file->cases.len,
        .text = file->text->str + start,
        .length = end - start,
        .line = splitter->cursor.line,
        .parts = parts,
        .part_count = part_count,
    };
    vf_list_push(file->arena, &file->cases, test_case);
}

/* Compilers tell a language by the extension, so each part has that of its file. */
static const char **name_part_files(VfArena *arena, const VfCasePattern *pattern, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *extension = strrchr(name, '.');
    if (!extension || strspn(extension + 1, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_+-") <
                          strlen(extension + 1))
        extension = "";

    const char **names = VF_NEW_ARRAY(arena, const char *, pattern->groups.len);
    for (guint i = 0; i < pattern->groups.len; i++) {
        const CaseGroup *group = pattern->groups.at[i];
        names[i] = vf_arena_printf(arena, "%s%s", group->name, extension);
    }
    return names;
}

static bool add_matches(Splitter *splitter, size_t start, GError **error)
{
    const GString *text = splitter->file->text;
    bool is_utf8 = g_utf8_validate_len(text->str, text->len, NULL);
    g_autoptr(pcre2_code) regex = vf_case_pattern_compile(splitter->pattern->text, is_utf8, error);
    if (!regex)
        return false;

    g_autoptr(pcre2_match_data) match = pcre2_match_data_create_from_pattern(regex, NULL);
    const size_t *offsets = pcre2_get_ovector_pointer(match);
    for (;;) {
        int outcome = pcre2_match(regex, (PCRE2_SPTR)text->str, text->len, start,
                                  PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match, NULL);
        if (outcome == PCRE2_ERROR_NOMATCH)
            return true;
        if (outcome < 0)
            return vf_fail_pcre2(error, outcome);

        Span whole = span_of(offsets, 0);
        if (whole.start < start || whole.end <= whole.start)
            return vf_fail(error, "\\K in a lookaround has moved the start of a match");
        add_case(splitter, offsets);
        start = whole.end;
    }
}

static bool find_cases(VfCaseFile *file, size_t start, guint line, GError **error)
{
    file->search_start = start;
    file->first_line = line;

    Splitter splitter = {
        .pattern = file->pattern,
        .file = file,
        .file_names = name_part_files(file->arena, file->pattern, file->name),
        .cursor = {.line = line, .column = 1},
    };

    if (add_matches(&splitter, start, error))
        return true;

    g_prefix_error(error, "%s:%u: can't look for the next case: ", file->name,
                   splitter.cursor.line);
    return false;
}

static bool check_for_cases(const VfCaseFile *file, GError **error)
{
    if (file->cases.len > 0)
        return true;
    if (memchr(file->text->str, '\0', file->text->len))
        return vf_fail(error,
                       "%s:1: has no case, and holds NUL bytes; save it as UTF-8, not UTF-16",
                       file->name);
    if (strchr(file->text->str, '\r'))
        return vf_fail(error,
                       "%s:1: has no case, and holds CR with no LF; end its lines with LF or CRLF",
                       file->name);
    return vf_fail(error, "%s:1: the pattern of 'cases' matches nothing in this file: %s",
                   file->name, file->pattern->text);
}

/* Takes `text` over. */
static VfCaseFile *new_file(const VfCasePattern *pattern, const char *name, GString *text)
{
    VfCaseFile *file = g_atomic_rc_box_new0(VfCaseFile);
    file->pattern = pattern;
    file->arena = vf_arena_new();
    file->name = vf_arena_strdup(file->arena, name);
    file->text = text;
    return file;
}

GString *vf_case_file_text(const GString *bytes)
{
    GString *text = g_string_new_len(bytes->str, (gssize)bytes->len);
    vf_text_clean(text);

    /* Or a pattern that is made of whole lines would miss the last case, with no word of it. */
    if (text->len > 0 && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    return text;
}

VfCaseFile *vf_case_file_split(const VfCasePattern *pattern, const char *name, const GString *text,
                               GError **error)
{
    g_autoptr(VfCaseFile) file = new_file(pattern, name, vf_case_file_text(text));
    if (!find_cases(file, /*start=*/0, /*line=*/1, error))
        return NULL;
    if (!check_for_cases(file, error) || !vf_name_cases(file, error))
        return NULL;
    return g_steal_pointer(&file);
}

VfCaseFile *vf_case_file_split_piece(const VfCaseFile *whole, GString *text, size_t start,
                                     guint line, GError **error)
{
    g_autoptr(VfCaseFile) piece = new_file(whole->pattern, whole->name, text);
    if (!find_cases(piece, start, line, error))
        return NULL;
    return g_steal_pointer(&piece);
}

VfCaseFile *vf_case_file_ref(const VfCaseFile *file)
{
    return g_atomic_rc_box_acquire((VfCaseFile *)file);
}

static void clear_file(void *data)
{
    VfCaseFile *file = data;
    vf_arena_free(file->arena);
    vf_string_free(file->text);
}

void vf_case_file_unref(VfCaseFile *file)
{
    g_atomic_rc_box_release_full(file, clear_file);
}
