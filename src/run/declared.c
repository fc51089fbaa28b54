/* Expands the globs of the `inputs` key. Each folder is listed through the disk, so that a mount
 * notices a new file in it. */
#include "runner.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    VfRunner *runner;
    const char *work;
    GPtrArray *inputs;
    VfGeneration *generation;
} Expansion;

/* `globs` are the parts of the word, between its slashes, that are still to match below `path`. */
static void expand(Expansion *expansion, const char *path, char *const *globs);

static bool is_folder(const Expansion *expansion, const char *path)
{
    g_autofree char *absolute = vf_path_from(expansion->work, path);
    return g_file_test(absolute, G_FILE_TEST_IS_DIR);
}

/* The paths in a folder whose names fit the glob, sorted. */
static GPtrArray *list_matches(Expansion *expansion, const char *path, const char *glob)
{
    g_autofree char *absolute = vf_path_from(expansion->work, path);
    vf_disk_query(expansion->runner->disk, VF_QUERY_LISTING, absolute, expansion->generation);

    GPtrArray *matches = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(absolute, 0, NULL);
    if (!folder)
        return matches;

    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
        if (fnmatch(glob, name, FNM_PERIOD) == 0)
            g_ptr_array_add(matches, vf_path_join(path, name));
    g_ptr_array_sort(matches, vf_text_compare);
    return matches;
}

/* Applies the same globs one level down. That has no end of its own, so it keeps out of links and
 * mounts. */
static void descend(Expansion *expansion, const char *path, char *const *globs)
{
    g_autoptr(GPtrArray) children = list_matches(expansion, path, "*");
    for (guint i = 0; i < children->len; i++) {
        const char *child = children->pdata[i];
        g_autofree char *absolute = vf_path_from(expansion->work, child);
        if (!is_folder(expansion, child) || !vf_why_not_to_enter(absolute))
            expand(expansion, child, globs);
    }
}

/* A folder stands for all that is in it. */
static void add_path(Expansion *expansion, const char *path)
{
    g_autofree char *absolute = vf_path_from(expansion->work, path);
    VfFileInfo info =
        vf_disk_query(expansion->runner->disk, VF_QUERY_CONTENTS, absolute, expansion->generation);
    VfPathBase base = *path == '/' ? VF_BASE_ROOT : VF_BASE_WORK;
    vf_inputs_add(expansion->inputs, base, VF_QUERY_CONTENTS, path, info);

    if (info.type == VF_FOLDER)
        descend(expansion, path, (char *const[]){NULL});
}

/* The first glob is `**`, which stands for any number of folders. */
static void expand_any_depth(Expansion *expansion, const char *path, char *const *globs)
{
    char *const *rest = globs + 1;
    if (!*rest) {
        add_path(expansion, path);
        return;
    }

    if (is_folder(expansion, path))
        expand(expansion, path, rest);
    descend(expansion, path, globs);
}

static void expand(Expansion *expansion, const char *path, char *const *globs)
{
    const char *glob = globs[0];
    if (!glob) {
        add_path(expansion, path);
    } else if (g_str_equal(glob, "**")) {
        expand_any_depth(expansion, path, globs);
    } else if (strpbrk(glob, "*?[")) {
        g_autoptr(GPtrArray) matches = list_matches(expansion, path, glob);
        for (guint i = 0; i < matches->len; i++)
            expand(expansion, matches->pdata[i], globs + 1);
    } else {
        g_autofree char *child = vf_path_join(path, glob);
        expand(expansion, child, globs + 1);
    }
}

void vf_add_declared_inputs(VfRunner *runner, const char *work, const char *word, GPtrArray *inputs,
                            VfGeneration *generation)
{
    Expansion expansion = {
        .runner = runner, .work = work, .inputs = inputs, .generation = generation};
    g_auto(GStrv) globs = g_strsplit(word, "/", -1);
    expand(&expansion, *word == '/' ? "/" : "", globs);

    /* A word such as `a[1].txt` may also be meant as a plain name. */
    if (strchr(word, '[') && !strpbrk(word, "*?"))
        add_path(&expansion, word);
}
