#include "c_build.h"

#include <stdio.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The texts of the files in runtime/, which the build embeds. */
extern const char RUNTIME_C[], HEAP_C[], CLOCK_C[], RUNTIME_H[], SHARED_STATE_H[], PRELUDE_H[];

/* The program's calls of each NAME here go to the runtime's vf_NAME. */
static const char *const REPLACED_FUNCTIONS[] = {
    "malloc", "calloc",       "realloc",      "aligned_alloc", "strdup", "strndup",
    "free",   "getline",      "getdelim",     "__assert_fail", "atexit", "time",
    "clock",  "gettimeofday", "timespec_get", "clock_gettime",
};

static const char *in_scratch(const VfCBuild *build, const char *name)
{
    return vf_arena_printf(build->arena, "%s/%s", build->job->scratch, name);
}

void vf_c_build_init(VfCBuild *build, const VfCJob *job, VfArena *arena)
{
    *build = (VfCBuild){
        .job = job,
        .arena = arena,
        .sites = {.arena = arena, .by_number = g_hash_table_new(NULL, NULL)},
    };
    build->runtime = in_scratch(build, "runtime.so");
    build->executable = in_scratch(build, "program");

    /* argv[0] must be the same in every engine. lli passes the IR file's path and ignores
     * --fake-argv0, so that file takes the executable's name. */
    build->ir = in_scratch(build, job->engine->uses_jit ? "program" : "program.ll");
}

void vf_c_build_clear(VfCBuild *build)
{
    g_clear_pointer(&build->sites.by_number, g_hash_table_unref);
}

static void add_words(const VfCBuild *build, VfList *argv, const char *const *words)
{
    for (; *words; words++)
        vf_list_push(build->arena, argv, *words);
}

static VfList start_command(const VfCBuild *build, char **command)
{
    VfList argv = {0};
    add_words(build, &argv, (const char *const *)command);
    return argv;
}

static void add_user_flags(const VfCBuild *build, VfList *argv)
{
    add_words(build, argv, (const char *const *)build->job->flags);
}

static const char *const *finish_command(const VfCBuild *build, VfList *argv)
{
    vf_list_push(build->arena, argv, NULL);
    return (const char *const *)argv->at;
}

/* If the tool fails, that is an error, and its messages go to stderr. */
static VfOutput *capture_tool(const char *const *argv, GError **error)
{
    g_autoptr(VfOutput) output = vf_process_run(&(VfCommand){.argv = argv}, error);
    if (!output)
        return NULL;
    if (vf_output_succeeded(output))
        return g_steal_pointer(&output);

    fwrite(output->err->str, 1, output->err->len, stderr);
    g_autofree char *ending = vf_output_describe(output);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s %s", argv[0], ending);
    return NULL;
}

static bool run_tool(const char *const *argv, GError **error)
{
    g_autoptr(VfOutput) output = capture_tool(argv, error);
    return output != NULL;
}

static bool write_text(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, error);
}

static bool write_prelude(const VfCBuild *build, GError **error)
{
    g_autoptr(GString) prelude = g_string_new(PRELUDE_H);
    for (size_t i = 0; i < G_N_ELEMENTS(REPLACED_FUNCTIONS); i++) {
        const char *name = REPLACED_FUNCTIONS[i];
        g_string_append_printf(prelude, "#pragma redefine_extname %s vf_%s\n", name, name);
    }
    return write_text(in_scratch(build, "prelude.h"), prelude->str, error);
}

static bool build_runtime(const VfCBuild *build, GError **error)
{
    if (!write_text(in_scratch(build, "shared_state.h"), SHARED_STATE_H, error))
        return false;
    if (!write_text(in_scratch(build, "runtime.h"), RUNTIME_H, error))
        return false;

    /* One translation unit builds faster than three. */
    g_autofree char *source = g_strconcat(RUNTIME_C, HEAP_C, CLOCK_C, NULL);
    const char *source_path = in_scratch(build, "runtime.c");
    if (!write_text(source_path, source, error))
        return false;

    /* This is `cc` and not the compiler under test, so that both sides have the same runtime. */
    return run_tool(WORDS("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-pthread", "-o",
                          build->runtime, source_path),
                    error);
}

/* `output_flags` say what to make of the fixture. */
static bool compile_fixture(const VfCBuild *build, const char *const *output_flags, GError **error)
{
    VfList argv = start_command(build, build->job->compiler);
    add_words(build, &argv, WORDS("-include", in_scratch(build, "prelude.h")));

    /* The runtime has this check's handler, which makes a division by zero a trap. */
    vf_list_push(build->arena, &argv, "-fsanitize=integer-divide-by-zero");

    /* An optimiser may drop a call of a builtin such as malloc, and with it a live object. */
    for (size_t i = 0; i < G_N_ELEMENTS(REPLACED_FUNCTIONS); i++) {
        const char *flag = vf_arena_printf(build->arena, "-fno-builtin-%s", REPLACED_FUNCTIONS[i]);
        vf_list_push(build->arena, &argv, flag);
    }

    add_user_flags(build, &argv);
    add_words(build, &argv, output_flags);
    add_words(build, &argv, WORDS("-x", "c", build->job->fixture));
    return run_tool(finish_command(build, &argv), error);
}

/* With -no-pie, functions are at the addresses that nm lists. With --no-as-needed, the runtime
 * starts even in a program that calls nothing in it. */
static bool link_program(const VfCBuild *build, const char *input, GError **error)
{
    VfList argv = start_command(build, build->job->compiler);
    add_words(build, &argv, WORDS("-no-pie", "-Wl,--no-as-needed", "-o", build->executable));
    add_words(build, &argv, WORDS(input, build->runtime, "-lm"));
    add_user_flags(build, &argv);
    return run_tool(finish_command(build, &argv), error);
}

static bool build_through_ir(VfCBuild *build, GError **error)
{
    const char *const *flags = WORDS("-S", "-emit-llvm", "-gline-tables-only", "-o", build->ir);
    if (!compile_fixture(build, flags, error))
        return false;

    g_autofree char *plain = NULL;
    if (!g_file_get_contents(build->ir, &plain, NULL, error))
        return false;
    g_autoptr(GString) instrumented = vf_sites_instrument(&build->sites, plain);
    if (!write_text(build->ir, instrumented->str, error))
        return false;

    if (build->job->engine->uses_jit)
        return true;
    return link_program(build, build->ir, error);
}

/* `extra_flag` may be NULL. */
static bool build_directly(const VfCBuild *build, const char *extra_flag, GError **error)
{
    const char *object = in_scratch(build, "program.o");
    if (!compile_fixture(build, WORDS("-c", "-o", object, extra_flag), error))
        return false;
    return link_program(build, object, error);
}

bool vf_c_build(VfCBuild *build, GError **error)
{
    if (!write_prelude(build, error))
        return false;
    if (!build_runtime(build, error))
        return false;

    if (build->job->engine->uses_ir)
        return build_through_ir(build, error);
    return build_directly(build, NULL, error);
}

bool vf_c_rebuild_with_stack(VfCBuild *build, GError **error)
{
    if (!build_directly(build, "-finstrument-functions", error))
        return false;

    g_autoptr(VfOutput) symbols = capture_tool(WORDS("nm", "-P", build->executable), error);
    if (!symbols)
        return false;
    vf_sites_add_symbols(&build->sites, symbols->out->str);
    return true;
}

const char *const *vf_c_build_command(const VfCBuild *build)
{
    VfList argv = {0};
    if (build->job->engine->uses_jit) {
        argv = start_command(build, build->job->lli);
        vf_list_push(build->arena, &argv,
                     vf_arena_printf(build->arena, "--dlopen=%s", build->runtime));
        vf_list_push(build->arena, &argv, build->ir);
    } else {
        vf_list_push(build->arena, &argv, build->executable);
    }
    return finish_command(build, &argv);
}
