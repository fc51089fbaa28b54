/* Getting the code from a generator, and copying it to where a tool may make a mess. */
#include "compile.h"

#include <string.h>
#include <unistd.h>

int code_generate(Code *code, const char *const *generator, const char *output)
{
    g_autoptr(GError) error = NULL;
    VfCommand command = {.argv = generator, .stdout_limit = MAX_CODE_SIZE, .stderr_limit = 1 << 20};
    g_autoptr(VfOutput) run = vf_process_run(&command, &error);
    if (!run)
        return vf_driver_trouble("the generator can't start: %s", error->message);
    vf_write_all(STDERR_FILENO, run->err->str, run->err->len);
    if (run->ending == VF_EXITED && run->code == VF_EXIT_SKIP)
        return run->err->len ? VF_EXIT_SKIP : vf_driver_skip("%s skips this", generator[0]);
    if (!vf_output_succeeded(run)) {
        g_autofree char *ending = vf_output_describe(run);
        return vf_driver_trouble("the generator %s %s", generator[0], ending);
    }
    code->text = output ? vf_read_file(output, MAX_CODE_SIZE, &error)
                        : g_string_new_len(run->out->str, run->out->len);
    if (!code->text)
        return vf_driver_trouble("the generator left no code: %s", error->message);
    /* Most toolchains accept an empty file, which would pass for a working back end. */
    if (strspn(code->text->str, " \t\r\n") == code->text->len)
        return vf_driver_trouble("the generator %s gave no code%s", generator[0],
                                 output ? "" : "; if it writes a file, name that with --output");
    return 0;
}

static bool copy_companion(const Code *code, const char *companion, const char *folder,
                           const char *taken, GError **error)
{
    g_autofree char *entry = g_canonicalize_filename(code->path, NULL);
    g_autofree char *home = g_path_get_dirname(entry);
    g_autofree char *source = g_canonicalize_filename(companion, NULL);
    const char *name = vf_path_below(source, home);
    if (strcmp(source, entry) == 0)
        return true;
    if (!name)
        return vf_fail(error, "%s: is outside the folder of %s", companion, code->path);
    if (strcmp(name, taken) == 0)
        return vf_fail(error, "%s: has the name that the copy of %s needs", companion, code->path);
    g_autoptr(GString) text = vf_read_file(companion, MAX_CODE_SIZE, error);
    g_autofree char *copy = vf_path_join(folder, name);
    return text && vf_replace_file(copy, text->str, text->len, error);
}

bool code_copy(const Code *code, const char *folder, const char *name, GError **error)
{
    for (const char *const *companion = code->companions; companion && *companion; companion++)
        if (!copy_companion(code, *companion, folder, name, error))
            return false;
    g_autofree char *copy = vf_path_join(folder, name);
    return vf_replace_file(copy, code->text->str, code->text->len, error);
}
