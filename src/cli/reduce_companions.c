/* A fixture's companions: the project's other files that its sides read, such as a header or a file
 * of input. A side may find them by the fixture's path, so they go wherever a copy of it goes. */
#include "reduce.h"

#include <unistd.h>

VfResult *vf_reduce_run(const Reduction *reduction, const VfFixture *candidate, VfSide side)
{
    VfEngine *engine = reduction->session->engine;
    if (vf_side_origin(reduction->fixture, side) != VF_FROM_EXPECTED_FILE)
        return vf_engine_run_uncached(engine, candidate, side);

    const VfWait wait = {.priority = VF_URGENT};
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(engine, reduction->fixture, 1U << side, &wait, &verdict) ||
        !vf_engine_load(engine, &verdict, VF_WITH_TEXT, &wait))
        return NULL;
    return vf_result_ref(verdict.answers[side].result);
}

static void add_companions(GHashTable *paths, const VfFixture *fixture, const VfResult *result)
{
    const GPtrArray *inputs = result->inputs[VF_PROJECT_INPUTS];
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        if (input->base != VF_BASE_WORK || input->query == VF_QUERY_WRITABLE)
            continue;

        g_autofree char *path = g_canonicalize_filename(input->path, fixture->config->folder);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_hash_table_add(paths, g_steal_pointer(&path));
    }
}

bool vf_reduce_find_companions(const Reduction *reduction, GError **error)
{
    const VfFixture *fixture = reduction->fixture;
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (vf_side_origin(fixture, side) == VF_FROM_EXPECTED_FILE) {
            g_autofree char *file = vf_expected_path(fixture, side);
            if (!fixture->test_case)
                g_hash_table_add(paths, g_canonicalize_filename(file, fixture->config->folder));
            continue;
        }

        g_autoptr(VfResult) result =
            vf_engine_run_uncached(reduction->session->engine, fixture, side);
        add_companions(paths, fixture, result);
    }

    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *own =
            g_canonicalize_filename(reduction->files->pdata[i], fixture->config->folder);
        g_hash_table_remove(paths, own);
    }

    g_autoptr(GString) lines = g_string_new(NULL);
    g_autofree const char **all = (const char **)g_hash_table_get_keys_as_array(paths, NULL);
    for (const char **path = all; *path; path++) {
        g_autofree char *escaped = g_strescape(*path, NULL);
        g_string_append_printf(lines, "%s\n", escaped);
    }
    return vf_reduce_write(reduction, COMPANIONS_FILE, lines->str, error);
}

static GPtrArray *read_companions(const Reduction *reduction)
{
    g_autofree char *text = vf_reduce_read(reduction, COMPANIONS_FILE);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line && **line; line++)
        g_ptr_array_add(paths, g_strcompress(*line));
    g_ptr_array_sort(paths, vf_text_compare);
    return paths;
}

bool vf_reduce_link_companions(const Reduction *reduction, const char *root, GError **error)
{
    g_autoptr(GPtrArray) paths = read_companions(reduction);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *link = g_build_filename(root, paths->pdata[i], NULL);
        g_autofree char *folder = g_path_get_dirname(link);
        if (g_mkdir_with_parents(folder, 0700) != 0 || symlink(paths->pdata[i], link) != 0)
            return vf_fail_errno(error, "%s", link);
    }
    return true;
}

/* The path less its last name's extension, and with a dot at its end. */
static char *stem_and_dot(const char *path)
{
    const char *extension = strrchr(strrchr(path, '/'), '.');
    size_t length = extension ? (size_t)(extension - path) : strlen(path);
    return g_strdup_printf("%.*s.", (int)length, path);
}

/* One that is there already is the user's, and stays. */
static bool copy_unless_there(const char *from, const char *to, GError **error)
{
    g_autofree char *name = vf_text_visible(to);
    if (g_file_test(to, G_FILE_TEST_EXISTS)) {
        fprintf(stderr, "not replacing: %s\n", name);
        return true;
    }

    g_autoptr(GString) text = vf_read_file(from, VF_OUTPUT_LIMIT, error);
    if (!text || !vf_replace_file(to, text->str, text->len, error))
        return false;
    fprintf(stderr, "taking along: %s\n", name);
    return true;
}

bool vf_reduce_copy_namesakes(const Reduction *reduction, GError **error)
{
    g_autofree char *old_start = stem_and_dot(reduction->fixture->source);
    g_autofree char *new_start = stem_and_dot(reduction->output);

    g_autoptr(GPtrArray) paths = read_companions(reduction);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_str_has_prefix(path, old_start))
            continue;

        g_autofree char *copy = g_strconcat(new_start, path + strlen(old_start), NULL);
        if (g_str_equal(copy, reduction->output))
            continue;
        if (!copy_unless_there(path, copy, error))
            return false;
    }
    return true;
}
