#include "c_build.h"

#include "c_symbols.h"

#include <stdio.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The texts of the files in runtime/, which the build embeds. */
extern const char RUNTIME_C[], HEAP_C[], CLOCK_C[], LIBC_RESULTS_C[], SCAN_C[];
extern const char RUNTIME_H[], SHARED_STATE_H[], PRELUDE_H[];

/* What prelude.h defines, for a compiler that may have no -include. */
#define STOP_MACRO(macro, function)                                                                \
    "-D" macro "(code,message)=do { extern void " function "(const char *, const char *, "         \
    "const char *, unsigned); " function "(code, message, __FILE__, __LINE__); } while (0)"

static const char GCC_PROBE[] = "#ifndef __PRAGMA_REDEFINE_EXTNAME\n#error\n#endif\n";

/* Refers to the runtime, so that a linker keeps it even if the program calls nothing in it. */
static const char ANCHOR[] = "void vf_reset_heap(void);\n"
                             "void vf_anchor(void);\n"
                             "void vf_anchor(void) { vf_reset_heap(); }\n";

static const char *in_scratch(const VfCBuild *build, const char *name)
{
    return vf_arena_printf(build->arena, "%s/%s", build->job->program->scratch, name);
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
    vf_add_rename_pragmas(prelude);
    return write_text(in_scratch(build, "prelude.h"), prelude->str, error);
}

static bool build_runtime(const VfCBuild *build, GError **error)
{
    if (!write_text(in_scratch(build, "shared_state.h"), SHARED_STATE_H, error))
        return false;
    if (!write_text(in_scratch(build, "runtime.h"), RUNTIME_H, error))
        return false;

    /* One translation unit builds faster than several. */
    g_autofree char *source = g_strconcat(RUNTIME_C, HEAP_C, CLOCK_C, LIBC_RESULTS_C, SCAN_C, NULL);
    const char *source_path = in_scratch(build, "runtime.c");
    if (!write_text(source_path, source, error))
        return false;

    const char *divisions =
        vf_arena_printf(build->arena, "-DDIVISIONS_ARE_UNCHECKED=%d", !build->is_like_gcc);

    /* This is `cc` and not the compiler under test, so that both sides have the same runtime. Some
     * linkers note only a library's name, so that is its whole path. */
    return run_tool(WORDS("cc", "-D_GNU_SOURCE", divisions, "-shared", "-fPIC", "-pthread",
                          "-Xlinker", "-soname", "-Xlinker", build->runtime, "-o", build->runtime,
                          source_path),
                    error);
}

static bool compiler_is_like_gcc(const VfCBuild *build)
{
    if (!build->job->has_own_compiler || build->job->engine->uses_ir)
        return true;

    const char *probe = in_scratch(build, "probe.c");
    if (!write_text(probe, GCC_PROBE, NULL))
        return false;

    VfList argv = start_command(build, build->job->compiler);
    add_words(build, &argv, WORDS("-fsanitize=integer-divide-by-zero", "-E", probe));
    VfCommand command = {.argv = finish_command(build, &argv)};
    g_autoptr(VfOutput) output = vf_process_run(&command, NULL);
    return output && vf_output_succeeded(output);
}

/* `output_flags` say what to make of the source. */
static bool compile_like_gcc(const VfCBuild *build, const char *source,
                             const char *const *output_flags, GError **error)
{
    VfList argv = start_command(build, build->job->compiler);
    add_words(build, &argv, WORDS("-include", in_scratch(build, "prelude.h")));

    /* The runtime has this check's handler, which makes a division by zero a trap. */
    vf_list_push(build->arena, &argv, "-fsanitize=integer-divide-by-zero");
    vf_add_no_builtin_options(build->arena, &argv);

    add_user_flags(build, &argv);
    add_words(build, &argv, output_flags);
    add_words(build, &argv, WORDS("-x", "c", source));
    return run_tool(finish_command(build, &argv), error);
}

/* The calls of libc are renamed afterwards, in the object. */
static bool compile_portably(const VfCBuild *build, const char *source, const char *object,
                             GError **error)
{
    VfList argv = start_command(build, build->job->compiler);
    add_words(build, &argv,
              WORDS("-DVERDICTFS_EXEC=1", STOP_MACRO("VERDICTFS_FAIL", "vf_fail"),
                    STOP_MACRO("VERDICTFS_TRAP", "vf_trap")));
    add_user_flags(build, &argv);
    add_words(build, &argv, WORDS("-c", "-o", object, source));
    if (!run_tool(finish_command(build, &argv), error))
        return false;

    VfList rename = {0};
    add_words(build, &rename, WORDS("objcopy", object));
    vf_add_objcopy_options(build->arena, &rename);
    return run_tool(finish_command(build, &rename), error);
}

static bool link_program(const VfCBuild *build, const VfList *inputs, GError **error)
{
    VfList argv = start_command(build, build->job->compiler);
    if (build->is_like_gcc) {
        /* With -no-pie, functions are at the addresses that nm lists. With --no-as-needed, the
         * runtime starts even in a program that calls nothing in it. */
        add_words(build, &argv, WORDS("-no-pie", "-Wl,--no-as-needed"));
        vf_add_wrap_options(build->arena, &argv);
    } else {
        const char *anchor = in_scratch(build, "anchor.c");
        if (!write_text(anchor, ANCHOR, error))
            return false;
        vf_list_push(build->arena, &argv, anchor);
    }

    add_words(build, &argv, WORDS("-o", build->executable));
    for (guint i = 0; i < inputs->len; i++)
        vf_list_push(build->arena, &argv, inputs->at[i]);
    add_words(build, &argv, WORDS(build->runtime, "-lm"));
    add_user_flags(build, &argv);
    return run_tool(finish_command(build, &argv), error);
}

/* From record 2 on, __FILE__ is absolute, as it is for a command. */
static const char *source_path(const VfCBuild *build, guint index)
{
    const VfExecJob *program = build->job->program;
    if (program->record_version == 1)
        return program->files[index];

    g_autofree char *path = g_canonicalize_filename(program->files[index], NULL);
    return vf_arena_strdup(build->arena, path);
}

static const char *output_path(const VfCBuild *build, guint index, const char *extension)
{
    return in_scratch(build, vf_arena_printf(build->arena, "program-%u.%s", index, extension));
}

static bool compile_to_ir(VfCBuild *build, const char *source, const char *ir, GError **error)
{
    const char *const *flags = WORDS("-S", "-emit-llvm", "-gline-tables-only", "-o", ir);
    if (!compile_like_gcc(build, source, flags, error))
        return false;

    g_autofree char *plain = NULL;
    if (!g_file_get_contents(ir, &plain, NULL, error))
        return false;
    g_autoptr(GString) instrumented = vf_sites_instrument(&build->sites, plain);
    vf_wrap_in_ir(instrumented);
    return write_text(ir, instrumented->str, error);
}

static bool build_through_ir(VfCBuild *build, GError **error)
{
    bool uses_jit = build->job->engine->uses_jit;
    for (guint i = 0; build->job->program->files[i]; i++) {
        /* argv[0] must be the same in every engine. lli passes the first IR file's path and ignores
         * --fake-argv0, so that file takes the executable's name. */
        const char *ir = output_path(build, i, "ll");
        if (uses_jit && i == 0)
            ir = build->executable;

        if (!compile_to_ir(build, source_path(build, i), ir, error))
            return false;
        vf_list_push(build->arena, &build->modules, ir);
    }

    return uses_jit || link_program(build, &build->modules, error);
}

/* `extra_flag` may be NULL. */
static bool compile_to_object(const VfCBuild *build, const char *source, const char *object,
                              const char *extra_flag, GError **error)
{
    if (build->is_like_gcc)
        return compile_like_gcc(build, source, WORDS("-c", "-o", object, extra_flag), error);
    return compile_portably(build, source, object, error);
}

static bool build_directly(const VfCBuild *build, const char *extra_flag, GError **error)
{
    VfList objects = {0};
    for (guint i = 0; build->job->program->files[i]; i++) {
        const char *object = output_path(build, i, "o");
        if (!compile_to_object(build, source_path(build, i), object, extra_flag, error))
            return false;
        vf_list_push(build->arena, &objects, object);
    }
    return link_program(build, &objects, error);
}

bool vf_c_build(VfCBuild *build, GError **error)
{
    build->is_like_gcc = compiler_is_like_gcc(build);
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
        for (guint i = 1; i < build->modules.len; i++) {
            const char *module = build->modules.at[i];
            vf_list_push(build->arena, &argv,
                         vf_arena_printf(build->arena, "--extra-module=%s", module));
        }
    }

    vf_list_push(build->arena, &argv, build->executable);
    return finish_command(build, &argv);
}
