/* Gets the code from a generator, and makes sure that this run wrote all of it. */
#include "compile.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_GENERATOR_STDERR = 1 << 20
};

/* A file that was there before the generator ran. */
typedef struct {
    const char *path;
    struct stat state;
} OldFile;

static void add_old_file(VfArena *arena, VfList *old_files, const char *path)
{
    OldFile *file = VF_NEW(arena, OldFile);
    file->path = path;
    if (stat(path, &file->state) == 0)
        vf_list_push(arena, old_files, file);
}

static bool prepare_output(VfArena *arena, const char *output, VfList *old_files, GError **error)
{
    /* Most generators want their folder to be there. */
    if (g_str_has_suffix(output, "/") && g_mkdir_with_parents(output, 0777) != 0)
        return vf_fail_errno(error, "%s", output);

    if (!g_file_test(output, G_FILE_TEST_IS_DIR)) {
        add_old_file(arena, old_files, output);
        return true;
    }

    VfList names = {0};
    if (!list_folder(arena, output, &names, error))
        return false;

    for (guint i = 0; i < names.len; i++) {
        g_autofree char *path = g_build_filename(output, names.at[i], NULL);
        add_old_file(arena, old_files, vf_arena_strdup(arena, path));
    }
    return true;
}

static bool is_untouched(const OldFile *file)
{
    struct stat now;
    if (stat(file->path, &now) != 0)
        return false;

    const struct stat *before = &file->state;
    return now.st_ino == before->st_ino && now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

/* An old file can't just be left out: some generators don't write a file that would not change. */
static bool refuse_old_files(const VfList *old_files, GError **error)
{
    for (guint i = 0; i < old_files->len; i++) {
        const OldFile *file = old_files->at[i];
        if (is_untouched(file))
            return vf_fail(error,
                           "%s: was there before, and the generator did not write it; "
                           "give --output a fresh place, such as one in {tmp}",
                           file->path);
    }
    return true;
}

/* Passes the generator's stderr on. Returns 0 if it succeeded, and else our own exit status. */
static int report_generator(const char *name, const VfOutput *run)
{
    vf_write_all(STDERR_FILENO, run->err->str, run->err->len);

    if (run->ending == VF_EXITED && run->code == VF_EXIT_SKIP) {
        bool has_given_reason = run->err->len > 0;
        if (has_given_reason)
            return VF_EXIT_SKIP;
        return vf_driver_skip("%s skips this", name);
    }

    if (!vf_output_succeeded(run)) {
        g_autofree char *how = vf_output_describe(run);
        return vf_driver_trouble("the generator %s %s", name, how);
    }
    return 0;
}

static bool read_output(Code *code, const char *output, GError **error)
{
    const char *const paths[] = {output, NULL};
    bool is_read;
    if (g_file_test(output, G_FILE_TEST_IS_DIR))
        is_read = code_add_folder(code, output, error);
    else
        is_read = code_add_files(code, paths, error);

    /* They may be gone when someone reads the rejection. */
    for (guint i = 0; i < code->files.len; i++) {
        CodeFile *file = code->files.at[i];
        file->path = NULL;
    }
    return is_read;
}

int code_generate(Code *code, const char *const *generator, const char *output)
{
    g_autoptr(GError) error = NULL;
    VfList old_files = {0};
    if (output && !prepare_output(code->arena, output, &old_files, &error))
        return vf_driver_trouble("%s", error->message);

    const VfCommand command = {
        .argv = generator,
        .stdout_limit = MAX_CODE_SIZE,
        .stderr_limit = MAX_GENERATOR_STDERR,
    };
    g_autoptr(VfOutput) run = vf_process_run(&command, &error);
    if (!run)
        return vf_driver_trouble("the generator can't start: %s", error->message);

    int status = report_generator(generator[0], run);
    if (status != 0)
        return status;
    if (!refuse_old_files(&old_files, &error))
        return vf_driver_trouble("%s", error->message);

    if (!output)
        code->entry = code_add_text(code, "", g_string_new_len(run->out->str, run->out->len));
    else if (!read_output(code, output, &error))
        return vf_driver_trouble("the generator left no code: %s", error->message);

    if (code->entry && file_is_blank(code->entry)) {
        const char *hint = output ? "" : "; if it writes a file, name that with --output";
        return vf_driver_trouble("the generator %s gave no code%s", generator[0], hint);
    }
    return 0;
}
