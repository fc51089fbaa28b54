/* Compiling a test with debug information. */
#include "debugger.h"

#include <stdio.h>
#include <string.h>

/* An option that the compiler takes only once, so we give it only if the test doesn't. */
typedef struct {
    const char *option, *value;
} DefaultOption;

typedef struct {
    const char *suffix;
    const char *compiler;
    const char *flags[4]; /* NULL ends them */
    DefaultOption defaults[2];
    const char *printers; /* their folder below the compiler's sysroot, or NULL */
} Language;

static const Language LANGUAGES[] = {
    {
        .suffix = ".rs",
        .compiler = "rustc",
        .flags = {"-Cdebuginfo=2", "-Awarnings"},
        /* A fixed crate name keeps the names of types the same when a test is renamed. */
        .defaults = {{.option = "--edition", .value = "2021"},
                     {.option = "--crate-name", .value = "fixture"}},
        .printers = "lib/rustlib/etc",
    },
    {
        .suffix = ".c",
        .compiler = "cc",
        .flags = {"-g", "-O0"},
    },
};

const char *first_line_of(VfArena *arena, const char *program, const char *option)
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
    g_strv_builder_add(words, job->compiler);
    g_strv_builder_addv(words, (const char **)language->flags);

    for (size_t i = 0; i < G_N_ELEMENTS(language->defaults); i++) {
        const DefaultOption *fallback = &language->defaults[i];
        if (fallback->option && !has_flag(job, fallback->option))
            g_strv_builder_add_many(words, fallback->option, fallback->value, NULL);
    }

    g_autofree char *program = vf_path_join(job->folder, "program");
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

/* NULL if they are not installed. */
static const char *find_printers(const Job *job, const Language *language)
{
    const char *sysroot = first_line_of(job->arena, job->compiler, "--print=sysroot");
    if (!sysroot)
        return NULL;

    const char *folder = vf_arena_printf(job->arena, "%s/%s", sysroot, language->printers);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? folder : NULL;
}

static int build_as(Job *job, const Language *language)
{
    if (!job->compiler)
        job->compiler = language->compiler;
    job->compiler_version = first_line_of(job->arena, job->compiler, "--version");
    if (!job->compiler_version)
        return vf_driver_skip("%s is not installed", job->compiler);

    if (language->printers) {
        job->printers = find_printers(job, language);
        if (!job->printers)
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
