/* Compiling a test with debug information. */
#include "debugger.h"

#include <stdio.h>
#include <string.h>

/* An option that the compiler takes only once, so we give it only if the test doesn't. */
typedef struct {
    const char *option, *value;
} DefaultOption;

typedef struct {
    const char *suffixes[4]; /* NULL ends them */
    const char *compiler;
    const char *flags[4]; /* NULL ends them */
    DefaultOption defaults[2];
    const char *printers; /* their folder below the compiler's sysroot, or NULL */
    bool auto_loads;
    int min_record;
} Language;

static const Language LANGUAGES[] = {
    {
        .suffixes = {".rs"},
        .compiler = "rustc",
        .flags = {"-Cdebuginfo=2", "-Awarnings"},
        /* A fixed crate name keeps the names of types the same when a test is renamed. */
        .defaults = {{.option = "--edition", .value = "2021"},
                     {.option = "--crate-name", .value = "fixture"}},
        .printers = "lib/rustlib/etc",
    },
    {
        .suffixes = {".c"},
        .compiler = "cc",
        .flags = {"-g", "-O0"},
    },
    {
        .suffixes = {".cpp", ".cc", ".cxx"},
        .compiler = "c++",
        .flags = {"-g", "-O0"},
        .auto_loads = true, /* libstdc++ names its own printers */
        .min_record = 2,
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

bool has_flag(VfList flags, const char *option)
{
    for (guint i = 0; i < flags.len; i++)
        if (g_str_has_prefix(flags.at[i], option))
            return true;
    return false;
}

int run_compiler(const Job *job, const char *file, GStrvBuilder *words, GStrv environment)
{
    if (job->extra_flags)
        g_strv_builder_addv(words, (const char **)job->extra_flags);

    g_auto(GStrv) argv = g_strv_builder_end(words);
    VfCommand command = {
        .argv = (const char *const *)argv,
        .envp = (const char *const *)environment,
        .merge_stderr = true,
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(VfOutput) output = vf_process_run(&command, &error);
    if (!output)
        return vf_driver_trouble("%s", error->message);
    if (vf_output_succeeded(output))
        return 0;

    int status = vf_driver_trouble("%s doesn't compile", file);
    fputs(output->out->str, stderr);
    return status;
}

static int compile(const Job *job, const Language *language)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, job->compiler);
    g_strv_builder_addv(words, (const char **)language->flags);

    for (size_t i = 0; i < G_N_ELEMENTS(language->defaults); i++) {
        const DefaultOption *fallback = &language->defaults[i];
        if (fallback->option && !has_flag(job->flags, fallback->option))
            g_strv_builder_add_many(words, fallback->option, fallback->value, NULL);
    }

    g_autofree char *program = vf_path_join(job->folder, "program");
    g_strv_builder_add_many(words, job->entry, "-o", program, NULL);
    for (guint i = 0; i < job->flags.len; i++)
        g_strv_builder_add(words, job->flags.at[i]);
    return run_compiler(job, job->entry, words, NULL);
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

    if (!language->printers) {
        job->printers = NULL;
    } else if (!job->printers) {
        job->printers = find_printers(job, language);
        if (!job->printers)
            return vf_driver_skip("%s has no pretty-printers in its sysroot", job->compiler);
    }

    job->record = MAX(job->record, language->min_record);
    job->auto_loads = language->auto_loads;
    if (!job->crate)
        return compile(job, language);

    /* A crate may embed printers of its own, with #![debugger_visualizer]. */
    job->auto_loads = !job->crate->build->disables_printers;
    if (job->crate->build->disables_printers)
        job->printers = NULL;
    return compile_crates(job);
}

int build_program(Job *job)
{
    const char *suffix = strrchr(job->entry, '.');
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(LANGUAGES); i++)
        if (g_strv_contains(LANGUAGES[i].suffixes, suffix))
            return build_as(job, &LANGUAGES[i]);
    return vf_driver_trouble("%s: a test's name must end in .rs, .c, .cpp, .cc or .cxx",
                             job->entry);
}
