#include "job.h"

#include "work_dir.h"

#include <string.h>
#include <unistd.h>

enum {
    MAX_ARGUMENTS_SIZE = 1 << 20
};

void vf_exec_job_clear(VfExecJob *job)
{
    g_strfreev(job->files);
    g_strfreev(job->arguments);
}

GStrv vf_choose_sources(char **operands)
{
    const char *extension = strrchr(basename(operands[0]), '.');
    g_autofree char *world = g_strconcat(operands[0], VF_WORLD_SUFFIX "/", NULL);

    g_autoptr(GStrvBuilder) sources = g_strv_builder_new();
    g_strv_builder_add(sources, operands[0]);
    for (char **path = operands + 1; *path; path++) {
        if (g_str_equal(*path, operands[0]) || g_str_has_prefix(*path, world))
            continue;
        if (g_strcmp0(strrchr(basename(*path), '.'), extension) == 0)
            g_strv_builder_add(sources, *path);
    }
    return g_strv_builder_end(sources);
}

GStrv vf_split_words(const char *text, GError **error)
{
    char **words = NULL;
    g_autoptr(GError) problem = NULL;
    if (g_shell_parse_argv(text, NULL, &words, &problem))
        return words;
    if (g_error_matches(problem, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
        return g_new0(char *, 1);

    g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}

static GStrv read_words(const char *path, GError **error)
{
    g_autoptr(GString) text = vf_read_file(path, MAX_ARGUMENTS_SIZE, error);
    if (!text)
        return NULL;
    if (strlen(text->str) != text->len) {
        vf_fail(error, "%s has a NUL byte; save it as UTF-8", path);
        return NULL;
    }

    vf_text_clean(text);
    GStrv words = vf_split_words(text->str, error);
    if (!words)
        g_prefix_error(error, "%s: ", path);
    return words;
}

GStrv vf_read_arguments(const VfExecJob *job, char **more, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

    /* A suite that is older than record 2 may have its own use for such a file. */
    g_autofree char *path = g_strconcat(job->fixture, ".args", NULL);
    if (job->record_version >= 2 && access(path, F_OK) == 0) {
        g_auto(GStrv) words = read_words(path, error);
        if (!words)
            return NULL;
        g_strv_builder_addv(arguments, (const char **)words);
    }

    if (more)
        g_strv_builder_addv(arguments, (const char **)more);
    return g_strv_builder_end(arguments);
}

char *vf_world_owner(const char *path)
{
    const char *suffix = strstr(path, VF_WORLD_SUFFIX "/");
    for (; suffix; suffix = strstr(suffix + 1, VF_WORLD_SUFFIX "/")) {
        g_autofree char *owner = g_strndup(path, suffix - path);
        if (g_file_test(owner, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&owner);
    }
    return NULL;
}
