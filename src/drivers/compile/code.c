/* Gets the code from a generator, and copies it into the folder where the tool runs. */
#include "compile.h"

#include <string.h>
#include <unistd.h>

enum {
    MAX_GENERATOR_STDERR = 1 << 20
};

static bool is_blank(const GString *text)
{
    return strspn(text->str, " \t\r\n") == text->len;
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

int code_generate(Code *code, const char *const *generator, const char *output)
{
    g_autoptr(GError) error = NULL;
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

    if (output)
        code->text = vf_read_file(output, MAX_CODE_SIZE, &error);
    else
        code->text = g_string_new_len(run->out->str, run->out->len);
    if (!code->text)
        return vf_driver_trouble("the generator left no code: %s", error->message);

    /* Most toolchains accept an empty file, which would pass for a working back end. */
    if (is_blank(code->text)) {
        const char *hint = output ? "" : "; if it writes a file, name that with --output";
        return vf_driver_trouble("the generator %s gave no code%s", generator[0], hint);
    }
    return 0;
}

/* A companion keeps its path from the code's folder. `code_name` is the name of the code's copy. */
static bool copy_companion(const Code *code, const char *companion, const char *folder,
                           const char *code_name, GError **error)
{
    g_autofree char *code_path = g_canonicalize_filename(code->path, NULL);
    g_autofree char *companion_path = g_canonicalize_filename(companion, NULL);
    if (g_str_equal(companion_path, code_path))
        return true;

    g_autofree char *code_folder = g_path_get_dirname(code_path);
    const char *name = vf_path_below(companion_path, code_folder);
    if (!name)
        return vf_fail(error, "%s: is outside the folder of %s", companion, code->path);
    if (g_str_equal(name, code_name))
        return vf_fail(error, "%s: has the name that the copy of %s needs", companion, code->path);

    g_autoptr(GString) text = vf_read_file(companion, MAX_CODE_SIZE, error);
    if (!text)
        return false;

    g_autofree char *copy = vf_path_join(folder, name);
    return vf_replace_file(copy, text->str, text->len, error);
}

bool code_copy(const Code *code, const char *folder, const char *name, GError **error)
{
    for (const char *const *companion = code->companions; companion && *companion; companion++)
        if (!copy_companion(code, *companion, folder, name, error))
            return false;

    g_autofree char *copy = vf_path_join(folder, name);
    return vf_replace_file(copy, code->text->str, code->text->len, error);
}
