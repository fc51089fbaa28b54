/* Compiling a test with debug information. */
#include "debugger.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *suffix, *compiler;
    const char *flags[4];
    /* Given only if the test has no flag that starts with `option`, which can't be repeated. */
    struct {
        const char *option, *value;
    } defaults[2];
    const char *printers; /* below the compiler's sysroot */
} Language;

/* A fixed crate name keeps the names of types the same when a test is renamed. */
static const Language LANGUAGES[] = {
    {".rs",
     "rustc",
     {"-Cdebuginfo=2", "-Awarnings"},
     {{"--edition", "2021"}, {"--crate-name", "fixture"}},
     "lib/rustlib/etc"},
    {".c", "cc", {"-g", "-O0"}},
};

const char *ask_tool(VfArena *arena, const char *program, const char *option)
{
    VfCommand command = {.argv = (const char *[]){program, option, NULL}};
    g_autoptr(VfOutput) output = vf_process_run(&command, NULL);
    if (!output || !vf_output_succeeded(output))
        return NULL;
    return vf_arena_strndup(arena, output->out->str, strcspn(output->out->str, "\n"));
}

static bool has_flag(const Job *job, const char *option)
{
    for (guint i = 0; i < job->flags.len; i++)
        if (g_str_has_prefix(job->flags.at[i], option))
            return true;
    return false;
}

static GStrv compile_command(const Job *job, const Language *language)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *program = vf_path_join(job->folder, "program");
    g_strv_builder_add(words, job->compiler);
    g_strv_builder_addv(words, (const char **)language->flags);
    for (size_t i = 0; i < G_N_ELEMENTS(language->defaults); i++) {
        const char *option = language->defaults[i].option;
        if (option && !has_flag(job, option))
            g_strv_builder_add_many(words, option, language->defaults[i].value, NULL);
    }
    g_strv_builder_add_many(words, job->entry, "-o", program, NULL);
    for (guint i = 0; i < job->flags.len; i++)
        g_strv_builder_add(words, job->flags.at[i]);
    return g_strv_builder_end(words);
}

static int compile(const Job *job, const Language *language)
{
    g_auto(GStrv) argv = compile_command(job, language);
    VfCommand command = {.argv = (const char *const *)argv, .merge_stderr = true};
    g_autoptr(GError) error = NULL;
    g_autoptr(VfOutput) output = vf_process_run(&command, &error);
    if (!output)
        return vf_driver_trouble("%s", error->message);
    if (vf_output_succeeded(output))
        return 0;
    int status = vf_driver_trouble("%s doesn't compile", job->entry);
    fputs(output->out->str, stderr);
    return status;
}

static int build_as(Job *job, const Language *language)
{
    job->compiler = job->compiler ? job->compiler : language->compiler;
    job->compiler_version = ask_tool(job->arena, job->compiler, "--version");
    if (!job->compiler_version)
        return vf_driver_skip("%s is not installed", job->compiler);
    if (language->printers) {
        const char *sysroot = ask_tool(job->arena, job->compiler, "--print=sysroot");
        if (sysroot)
            job->printers = vf_arena_printf(job->arena, "%s/%s", sysroot, language->printers);
        if (!sysroot || !g_file_test(job->printers, G_FILE_TEST_IS_DIR))
            return vf_driver_skip("%s has no pretty-printers in its sysroot", job->compiler);
    }
    return compile(job, language);
}

int build_program(Job *job)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LANGUAGES); i++)
        if (g_str_has_suffix(job->entry, LANGUAGES[i].suffix))
            return build_as(job, &LANGUAGES[i]);
    return vf_driver_trouble("%s: a test's name must end in .rs or .c", job->entry);
}
