/* Expands the `inputs` key, through looks, so that a new file in a declared folder is noticed. */
#include "runner.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    VfRunner *runner;
    const char *work;
    GPtrArray *inputs;
    VfGeneration *seen;
} Expansion;

static void visit(Expansion *expansion, const char *path, char *const *globs);

static GPtrArray *names_in(Expansion *expansion, const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    vf_disk_query(expansion->runner->disk, VF_QUERY_LISTING, folder, expansion->seen);
    g_autoptr(GDir) stream = g_dir_open(folder, 0, NULL);
    for (const char *name; stream && (name = g_dir_read_name(stream));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, vf_text_compare);
    return names;
}

/* Visits the names that fit `glob`. An endless descent keeps out of links and mounts. */
static void visit_matches(Expansion *expansion, const char *path, const char *absolute,
                          const char *glob, char *const *rest, bool is_endless)
{
    g_autoptr(GPtrArray) names = names_in(expansion, absolute);
    for (guint i = 0; i < names->len; i++) {
        if (fnmatch(glob, names->pdata[i], FNM_PERIOD) != 0)
            continue;
        g_autofree char *inner = vf_path_join(absolute, names->pdata[i]);
        if (is_endless && g_file_test(inner, G_FILE_TEST_IS_DIR) && vf_why_not_to_enter(inner))
            continue;
        g_autofree char *spelled = vf_path_join(path, names->pdata[i]);
        visit(expansion, spelled, rest);
    }
}

static void visit(Expansion *expansion, const char *path, char *const *globs)
{
    g_autofree char *absolute = *path == '/' ? g_strdup(path) : vf_path_join(expansion->work, path);
    if (!*globs) {
        VfFileInfo look =
            vf_disk_query(expansion->runner->disk, VF_QUERY_CONTENTS, absolute, expansion->seen);
        vf_inputs_add(expansion->inputs, *path == '/' ? VF_BASE_ROOT : VF_BASE_WORK,
                      VF_QUERY_CONTENTS, path, look);
        if (look.type == VF_FOLDER)
            visit_matches(expansion, path, absolute, "*", globs, true);
    } else if (g_str_equal(*globs, "**")) {
        if (!globs[1] || g_file_test(absolute, G_FILE_TEST_IS_DIR))
            visit(expansion, path, globs + 1);
        if (globs[1])
            visit_matches(expansion, path, absolute, "*", globs, true);
    } else if (strpbrk(*globs, "*?[")) {
        visit_matches(expansion, path, absolute, *globs, globs + 1, false);
    } else {
        g_autofree char *inner = vf_path_join(path, *globs);
        visit(expansion, inner, globs + 1);
    }
}

void vf_add_declared(VfRunner *runner, const char *work, const char *word, GPtrArray *inputs,
                     VfGeneration *seen)
{
    Expansion expansion = {runner, work, inputs, seen};
    g_auto(GStrv) globs = g_strsplit(word, "/", -1);
    visit(&expansion, *word == '/' ? "/" : "", globs);
    /* A name such as `a[1].txt` is also its own glob. */
    if (strchr(word, '[') && !strpbrk(word, "*?"))
        visit(&expansion, word, (char *const[]){NULL});
}
