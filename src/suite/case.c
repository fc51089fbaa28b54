/* One case: its parts, and where they stand in the file. */
#include "cases.h"

#include <string.h>

const VfCasePart *vf_case_part(const VfCase *test_case, const char *group)
{
    for (guint i = 0; i < test_case->part_count; i++)
        if (g_str_equal(test_case->parts[i].group, group))
            return &test_case->parts[i];
    return NULL;
}

bool vf_case_part_holds_expected(const VfCase *test_case, const VfCasePart *part)
{
    if (part->is_expected)
        return true;

    bool is_whole_match = part == &test_case->parts[0] && !test_case->file->pattern->has_input;
    for (guint i = 0; is_whole_match && i < test_case->part_count; i++)
        if (test_case->parts[i].is_expected)
            return true;
    return false;
}

bool vf_case_part_is_within(const VfCasePart *inner, const VfCasePart *outer)
{
    return inner->text >= outer->text && inner->text + inner->length <= outer->text + outer->length;
}

GString *vf_case_as_file(const VfCase *test_case)
{
    GString *text = g_string_new_len(test_case->text, (gssize)test_case->length);
    bool ends_line = text->str[text->len - 1] == '\n';
    if (!ends_line && test_case->text[test_case->length] == '\n')
        g_string_append_c(text, '\n');
    return text;
}

void vf_case_add_place(const VfCase *test_case, VfHash *hash)
{
    vf_hash_add(hash, &test_case->line, sizeof test_case->line);
    for (guint i = 0; i < test_case->part_count; i++) {
        const guint place[] = {test_case->parts[i].line, test_case->parts[i].column};
        vf_hash_add(hash, place, sizeof place);
    }
}

char *vf_case_folder(const char *scratch)
{
    return g_strconcat(scratch, VF_CASE_FOLDER_SUFFIX, NULL);
}

char *vf_case_part_path(const VfCasePart *part, const char *scratch)
{
    if (!scratch)
        return g_strconcat(VF_CASE_FOLDER "/", part->file_name, NULL);
    return g_strconcat(scratch, VF_CASE_FOLDER_SUFFIX "/", part->file_name, NULL);
}

/* The part whose file a position is in, by the file's name. Sets `numbers` to what follows that. */
static const VfCasePart *find_part_of_position(const VfCase *test_case, const char *position,
                                               const char **numbers)
{
    const char *slash = strrchr(position, '/');
    const char *name = slash ? slash + 1 : position;
    if (slash && !strstr(position, VF_CASE_FOLDER "/"))
        return NULL;

    size_t length = strcspn(name, ":");
    *numbers = name + length;
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (strlen(part->file_name) == length && g_str_has_prefix(name, part->file_name))
            return part;
    }
    return NULL;
}

/* Takes ":NUMBER" off the start of the text. 0 if it has none. */
static guint64 take_number(const char **text)
{
    if (**text != ':')
        return 0;
    return g_ascii_strtoull(*text + 1, (char **)text, 10);
}

const char *vf_fixture_position(VfArena *arena, const VfFixture *fixture, const char *position)
{
    if (!fixture->test_case || !position)
        return position;

    /* The file of cases may have the name of a part's file. */
    if (g_str_has_prefix(position, fixture->entry) && position[strlen(fixture->entry)] == ':')
        return position;

    const char *numbers;
    const VfCasePart *part = find_part_of_position(fixture->test_case, position, &numbers);
    if (!part)
        return position;

    guint64 line = take_number(&numbers);
    guint64 column = take_number(&numbers);
    if (line == 1 && column > 0)
        column += part->column - 1;
    line = part->line + MAX(line, 1) - 1;

    const char *place = vf_arena_printf(arena, "%s:%" G_GUINT64_FORMAT, fixture->entry, line);
    if (column == 0)
        return place;
    return vf_arena_printf(arena, "%s:%" G_GUINT64_FORMAT, place, column);
}

char *vf_fixture_start(const VfFixture *fixture)
{
    if (!fixture->test_case)
        return g_strdup(fixture->entry);
    return g_strdup_printf("%s:%u", fixture->entry, fixture->test_case->line);
}
