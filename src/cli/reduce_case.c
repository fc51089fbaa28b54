/* Reducing a case. Its files are some of its parts, and a candidate is the case with other texts
 * for those, as long as the pattern still splits it in the same way. */
#include "reduce.h"

static bool may_shrink(const VfCasePart *part)
{
    return part->length > 0 && !part->is_expected && !g_str_equal(part->group, VF_CASE_NAME);
}

/* Where groups are nested, the inner ones are reduced. Of two with one text, the later is. */
static bool has_inner_part(const VfCase *test_case, const VfCasePart *part)
{
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *other = &test_case->parts[i];
        bool is_earlier_twin = other <= part && other->length == part->length;
        if (may_shrink(other) && vf_case_part_is_within(other, part) && !is_earlier_twin)
            return true;
    }
    return false;
}

GPtrArray *vf_reduce_case_files(const VfCase *test_case)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (may_shrink(part) && !has_inner_part(test_case, part))
            g_ptr_array_add(files, g_strdup(part->file_name));
    }
    return files;
}

static const VfCasePart *part_of_file(const Reduction *reduction, const VfCase *test_case,
                                      guint index)
{
    const VfCasePart *part = test_case->parts;
    while (!g_str_equal(part->file_name, reduction->files->pdata[index]))
        part++;
    return part;
}

bool vf_reduce_flatten_case(const Reduction *reduction, GError **error)
{
    for (guint i = 0; i < reduction->files->len; i++) {
        const VfCasePart *part = part_of_file(reduction, reduction->fixture->test_case, i);
        g_autofree char *name = vf_reduce_flat_name(reduction, i);
        g_autofree char *path = vf_path_join(reduction->work, name);
        if (!vf_replace_file(path, part->text, part->length, error))
            return false;
    }
    return true;
}

VfFixture *vf_reduce_case_candidate(const Reduction *reduction, const char *folder, GError **error)
{
    g_autoptr(VfFixture) candidate = vf_fixture_ref(reduction->fixture);
    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *name = vf_reduce_flat_name(reduction, i);
        g_autofree char *path = vf_path_join(folder, name);
        g_autoptr(GString) text = vf_read_file(path, VF_OUTPUT_LIMIT, error);
        if (!text)
            return NULL;

        g_autoptr(VfFixture) before = g_steal_pointer(&candidate);
        const VfCaseEdit edit = {
            .test_case = before->test_case,
            .part = part_of_file(reduction, before->test_case, i),
            .text = text,
        };
        candidate = vf_fixture_edited(before, &edit, error);
        if (!candidate)
            return NULL;
    }
    return g_steal_pointer(&candidate);
}

bool vf_reduce_write_case(const Reduction *reduction, const char *folder, const char *path,
                          GError **error)
{
    g_autoptr(VfFixture) candidate = vf_reduce_case_candidate(reduction, folder, error);
    if (!candidate)
        return false;

    g_autoptr(GString) text = vf_case_as_file(candidate->test_case);
    return vf_replace_file(path, text->str, text->len, error);
}

bool vf_reduce_write_parts(const VfCase *test_case, const char *scratch, GError **error)
{
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        g_autofree char *path = vf_case_part_path(part, scratch);
        if (!vf_replace_file(path, part->text, part->length, error))
            return false;
    }
    return true;
}
