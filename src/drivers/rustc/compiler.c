#include "compiler.h"

#include "diagnostics.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

/* The time that rustc takes to print a tree grows with the cube of its depth. The limit is on CPU
 * time, so that a busy machine doesn't change the result. */
enum {
    MAX_DUMP_SIZE = 512 << 20,
    MAX_DUMP_SECONDS = 20
};

/* Without --emit=metadata, rustc also reports what only a full build finds. */
static const char *const RUN_FLAGS[][7] = {
    [RUN_CHECK] = {"--emit=metadata"},
    [RUN_THIR] = {"--emit=metadata", "-Zunpretty=thir-flat", "-Zverbose-internals",
                  "-Zdump-mir=built", "-Zmir-include-spans=on", "-Ztrim-diagnostic-paths=no"},
    [RUN_HIR] = {"-Zunpretty=hir-tree"},
    [RUN_AST] = {"-Zunpretty=ast-tree,expanded"},
    [RUN_HYGIENE] = {"-Zunpretty=expanded,hygiene"},
};

bool compiler_init(Compiler *compiler, VfArena *arena, const char *rustc, const char *entry,
                   GError **error)
{
    char *scratch = vf_temp_folder_new("verdictfs-rustc", error);
    if (!scratch)
        return false;
    const char *slash = strrchr(entry, '/');
    *compiler = (Compiler){
        .arena = arena,
        .rustc = rustc,
        .folder = slash ? vf_arena_strndup(arena, entry, slash + 1 - entry) : "./",
        .file = slash ? slash + 1 : entry,
        .scratch = scratch,
        .outputs = g_ptr_array_new_with_free_func((GDestroyNotify)vf_output_free),
    };
    return true;
}

void compiler_clear(Compiler *compiler)
{
    vf_temp_folder_clear(&compiler->scratch);
    g_clear_pointer(&compiler->outputs, g_ptr_array_unref);
    g_clear_error(&compiler->error);
}

static GStrv environment(VfList changes, bool is_dump)
{
    static const char *const noisy[] = {"MAKEFLAGS", "CARGO_MAKEFLAGS", "MFLAGS",
                                        "RUSTC_LOG", "RUST_BACKTRACE",  "RUSTC_BOOTSTRAP"};
    GStrv variables = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(noisy); i++)
        variables = g_environ_unsetenv(variables, noisy[i]);
    for (guint i = 0; i < changes.len; i++) {
        g_auto(GStrv) parts = g_strsplit(changes.at[i], "=", 2);
        variables = parts[1] ? g_environ_setenv(variables, parts[0], parts[1], TRUE)
                             : g_environ_unsetenv(variables, parts[0]);
    }
    /* A crash would otherwise leave its report beside the fixture. */
    variables = g_environ_setenv(variables, "RUSTC_ICE", "0", TRUE);
    /* Before glibc 2.37, the loader tries 70 more paths for libraries made for one kind of CPU. */
    variables = g_environ_setenv(variables, "GLIBC_TUNABLES", "glibc.cpu.hwcap_mask=0", FALSE);
    return is_dump ? g_environ_setenv(variables, "RUSTC_BOOTSTRAP", "1", TRUE) : variables;
}

static void limit_cpu(pid_t pid)
{
    prlimit(pid, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL);
    prlimit(pid, RLIMIT_CPU, &(struct rlimit){MAX_DUMP_SECONDS, MAX_DUMP_SECONDS * 2}, NULL);
}

/* Such an end says nothing about the program, so it must not turn into a result. */
static bool was_ended_from_outside(const VfOutput *output)
{
    return output->ending == VF_SIGNALLED && (output->code == SIGKILL || output->code == SIGTERM ||
                                              output->code == SIGINT || output->code == SIGHUP);
}

/* verdictfs stores no result of a side that dies so. */
static void die_of(const Compiler *compiler, int number)
{
    vf_driver_trouble("%s was killed by signal %d", compiler->rustc, number);
    vf_remove_tree(compiler->scratch);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)raise(number);
}

static VfOutput *no_output(void)
{
    VfOutput *output = g_new(VfOutput, 1);
    *output = (VfOutput){VF_CANCELLED, 0, g_string_new(NULL), g_string_new(NULL)};
    return output;
}

static VfOutput *run(Compiler *compiler, const char *const *argv, const Compiler *program,
                     bool is_dump)
{
    g_auto(GStrv) variables = environment(program->environment, is_dump);
    VfCommand command = {.argv = argv,
                         .envp = (const char *const *)variables,
                         .cwd = program->folder,
                         .stdout_limit = MAX_DUMP_SIZE};
    VfProcess *process = compiler->error ? NULL : vf_process_start(&command, &compiler->error);
    if (process && is_dump)
        limit_cpu(vf_process_id(process));
    VfOutput *output = process ? vf_process_finish(process) : no_output();
    if (was_ended_from_outside(output))
        die_of(compiler, output->code);
    g_ptr_array_add(compiler->outputs, output);
    return output;
}

static void add_words(VfArena *arena, VfList *argv, const char *const *words)
{
    for (; *words; words++)
        vf_list_push(arena, argv, *words);
}

/* With no `out_dir`, the crate is named CRATE_NAME and writes to the scratch folder. */
static VfOutput *run_on(Compiler *compiler, const Compiler *program, RunKind kind,
                        const char *out_dir)
{
    VfArena *arena = compiler->arena;
    VfList argv = {0};
    vf_list_push(arena, &argv, compiler->rustc);
    if (!out_dir)
        add_words(arena, &argv, (const char *[]){"--crate-name", CRATE_NAME, NULL});
    add_words(arena, &argv,
              (const char *[]){"--error-format=json", "--out-dir",
                               out_dir ? out_dir : compiler->scratch,
                               vf_arena_printf(arena, "--edition=%d", program->edition), NULL});
    for (guint i = 0; i < program->flags.len; i++)
        vf_list_push(arena, &argv, program->flags.at[i]);
    add_words(arena, &argv, RUN_FLAGS[kind]);
    if (kind == RUN_THIR)
        vf_list_push(arena, &argv, vf_arena_printf(arena, "-Zdump-mir-dir=%s", compiler->scratch));
    if (kind != RUN_CHECK)
        add_words(arena, &argv,
                  (const char *[]){"-Zallow-features=", "-Zflatten-format-args=no", NULL});
    if (program->crate_type)
        add_words(arena, &argv, (const char *[]){"--crate-type", program->crate_type, NULL});
    /* rustc would take such a name for an option, or for a file of options. */
    if (program->file[0] == '-' || program->file[0] == '@')
        add_words(arena, &argv,
                  (const char *[]){"--remap-path-prefix=./=",
                                   vf_arena_printf(arena, "./%s", program->file), NULL});
    else
        vf_list_push(arena, &argv, program->file);
    vf_list_push(arena, &argv, NULL);
    return run(compiler, (const char *const *)argv.at, program, kind != RUN_CHECK);
}

VfOutput *compiler_run(Compiler *compiler, RunKind kind)
{
    return run_on(compiler, compiler, kind, NULL);
}

VfOutput *compiler_check_other(Compiler *compiler, const Compiler *crate, const char *out_dir)
{
    return run_on(compiler, crate, RUN_CHECK, out_dir);
}

VfOutput *compiler_probe(Compiler *compiler, RunKind kind, const GString *source)
{
    Compiler probe = {.folder = compiler->scratch,
                      .file = "probe.rs",
                      .edition = 2021,
                      .crate_type = "lib",
                      .flags = compiler->probe_flags};
    const char *path = vf_arena_printf(compiler->arena, "%s/%s", probe.folder, probe.file);
    if (!compiler->error)
        vf_replace_file(path, source->str, source->len, &compiler->error);
    return run_on(compiler, &probe, kind, NULL);
}

void compiler_demand_working(Compiler *compiler)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    const VfOutput *output = compiler_probe(compiler, RUN_CHECK, nothing);
    if (compiler->error || vf_output_succeeded(output))
        return;
    diagnostics_show(diagnostics_read(compiler->arena, output->err), compiler->scratch);
    g_autofree char *ending = vf_output_describe(output);
    vf_fail(&compiler->error, "%s can't compile an empty program: it %s", compiler->rustc, ending);
}

const Dump *compiler_dump(Compiler *compiler, RunKind kind)
{
    VfOutput *output = compiler_run(compiler, kind);
    return vf_output_succeeded(output) ? dump_read(compiler->arena, output->out) : NULL;
}

const char *compiler_version(Compiler *compiler)
{
    const VfOutput *output =
        run(compiler, (const char *[]){compiler->rustc, "--version", NULL}, &(Compiler){0}, false);
    if (!vf_output_succeeded(output) || !g_str_has_prefix(output->out->str, "rustc "))
        return NULL;
    const char *version = output->out->str + strlen("rustc ");
    return vf_arena_strndup(compiler->arena, version, strcspn(version, " \t\n"));
}
