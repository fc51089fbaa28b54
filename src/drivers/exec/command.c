#include "command.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool vf_is_relative_path(const char *word)
{
    return g_str_has_prefix(word, "./") || g_str_has_prefix(word, "../");
}

static void add_absolute(GStrvBuilder *words, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_strv_builder_add(words, absolute);
}

static void add_files(GStrvBuilder *words, char **files)
{
    for (char **file = files; *file; file++)
        add_absolute(words, *file);
}

GStrv vf_expand_command(char **command, char **files)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **word = command; *word; word++) {
        if (g_str_equal(*word, "@"))
            add_files(words, files);
        else if (vf_is_relative_path(*word))
            add_absolute(words, *word);
        else
            g_strv_builder_add(words, *word);
    }

    if (!g_strv_contains((const char *const *)command, "@"))
        add_files(words, files);
    return g_strv_builder_end(words);
}

bool vf_resolve_program(char **words)
{
    g_autofree char *found = g_find_program_in_path(words[0]);
    if (!found)
        return false;

    g_free(words[0]);
    words[0] = g_canonicalize_filename(found, NULL);
    return true;
}

int vf_report_missing_program(const char *word)
{
    /* A path is the user's own build, whose absence must not pass as a skip. */
    if (strchr(word, '/'))
        return vf_driver_trouble("%s: no such program", word);
    return vf_driver_skip("%s is not installed", word);
}

static char *find_only_file(const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;

    g_autofree char *name = g_strdup(g_dir_read_name(entries));
    if (!name) {
        vf_fail(error, "the build left no file in the folder that it ran in");
        return NULL;
    }
    if (g_dir_read_name(entries)) {
        vf_fail(error, "the build left several files; name the one to run with --product");
        return NULL;
    }
    return vf_path_join(folder, name);
}

static char *find_product(const char *folder, const char *name, GError **error)
{
    if (!name)
        return find_only_file(folder, error);

    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        vf_fail(error, "the build left no %s", name);
        return NULL;
    }
    return g_steal_pointer(&path);
}

bool vf_run_build_step(VfExecJob *job, char **words, const char *product, GError **error)
{
    g_autofree char *folder = vf_path_join(job->scratch, "build");
    if (mkdir(folder, 0755) != 0)
        return vf_fail_errno(error, "%s", folder);

    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "VERDICTFS_NOTES");
    VfCommand command = {
        .argv = (const char *const *)words,
        .envp = (const char *const *)environment,
        .cwd = folder,
        .merge_stderr = true,
    };
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    if (!output)
        return false;
    if (!vf_output_succeeded(output)) {
        fwrite(output->out->str, 1, output->out->len, stderr);
        g_autofree char *ending = vf_output_describe(output);
        return vf_fail(error, "the build %s", ending);
    }

    g_autofree char *path = find_product(folder, product, error);
    if (!path)
        return false;
    g_strfreev(job->files);
    job->files = g_strdupv((char *[]){path, NULL});
    return true;
}
