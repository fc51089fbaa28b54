/* New expected outputs for cases. They are gathered, so that each file is rewritten once. */
#include "internal.h"

#include <stdlib.h>

/* The edits of one file. */
typedef struct {
    VfFixture *fixture; /* one of its cases, which keeps them all alive */
    GArray *edits;      /* VfCaseEdit; each owns its text */
} EditedFile;

/* `lock` guards the tables. */
struct VfCaseEdits {
    GMutex lock;
    GHashTable *files;    /* VfCaseFile → EditedFile */
    GHashTable *parts;    /* each VfCasePart that has an edit */
    GHashTable *previews; /* VfFixture → VfFixture */
};

static void clear_edit(void *data)
{
    VfCaseEdit *edit = data;
    vf_string_free(edit->text);
}

static void free_edited_file(void *data)
{
    EditedFile *file = data;
    g_array_unref(file->edits);
    vf_fixture_unref(file->fixture);
    g_free(file);
}

VfCaseEdits *vf_case_edits_new(void)
{
    VfCaseEdits *edits = g_new0(VfCaseEdits, 1);
    edits->files = g_hash_table_new_full(NULL, NULL, NULL, free_edited_file);
    edits->parts = g_hash_table_new(NULL, NULL);
    edits->previews = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)vf_fixture_unref,
                                            (GDestroyNotify)vf_fixture_unref);
    return edits;
}

void vf_case_edits_free(VfCaseEdits *edits)
{
    g_hash_table_unref(edits->previews);
    g_hash_table_unref(edits->parts);
    g_hash_table_unref(edits->files);
    g_free(edits);
}

static EditedFile *edited_file(VfCaseEdits *edits, const VfFixture *fixture)
{
    EditedFile *file = g_hash_table_lookup(edits->files, fixture->test_case->file);
    if (file)
        return file;

    file = g_new(EditedFile, 1);
    *file = (EditedFile){
        .fixture = vf_fixture_ref(fixture),
        .edits = g_array_new(FALSE, FALSE, sizeof(VfCaseEdit)),
    };
    g_array_set_clear_func(file->edits, clear_edit);
    g_hash_table_insert(edits->files, (void *)fixture->test_case->file, file);
    return file;
}

bool vf_case_edits_add(VfCaseEdits *edits, const VfFixture *fixture, VfSide side,
                       const VfResult *result, GError **error)
{
    const VfCasePart *part = vf_expected_part(fixture, side);
    if (!part->is_expected)
        return vf_fail(error, "'%s' is the case itself, and is left as it is", part->group);

    g_autoptr(GString) text = vf_expected_text(fixture->config, side, result);
    const VfCaseEdit edit = {.test_case = fixture->test_case, .part = part, .text = text};
    g_autoptr(VfFixture) edited = vf_fixture_edited(fixture, &edit, error);
    if (!edited)
        return false;

    VF_LOCK_TO_END_OF_BLOCK(&edits->lock);
    g_hash_table_insert(edits->previews, vf_fixture_ref(fixture), g_steal_pointer(&edited));

    /* Variants may share the part. `bless` has made sure that they agree on it. */
    bool is_first = g_hash_table_add(edits->parts, (void *)part);
    if (is_first) {
        g_array_append_val(edited_file(edits, fixture)->edits, edit);
        g_steal_pointer(&text);
    }
    return true;
}

VfFixture *vf_case_edits_preview(VfCaseEdits *edits, const VfFixture *fixture)
{
    VF_LOCK_TO_END_OF_BLOCK(&edits->lock);
    const VfFixture *edited = g_hash_table_lookup(edits->previews, fixture);
    return vf_fixture_ref(edited ? edited : fixture);
}

static bool save_file(const EditedFile *file, GError **error)
{
    /* A link to the file stays a link. */
    g_autofree char *path = realpath(file->fixture->source, NULL);
    if (!path)
        return vf_fail_errno(error, "%s", file->fixture->source);

    g_autoptr(GString) bytes = vf_read_file(path, VF_CASE_FILE_LIMIT, error);
    if (!bytes)
        return false;

    g_autoptr(GString) edited = vf_apply_case_edits(bytes, file->edits, error);
    return edited && vf_replace_file(path, edited->str, edited->len, error);
}

bool vf_case_edits_save(VfCaseEdits *edits, GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    GHashTableIter each;
    void *file;
    g_hash_table_iter_init(&each, edits->files);
    while (g_hash_table_iter_next(&each, NULL, &file)) {
        g_autoptr(GError) failure = NULL;
        if (!save_file(file, &failure))
            g_string_append_printf(problems, "%s, so none of its cases is blessed; ",
                                   failure->message);
    }

    if (problems->len > 0)
        return vf_fail(error, "%sthe known failures are left as they were", problems->str);
    return true;
}
