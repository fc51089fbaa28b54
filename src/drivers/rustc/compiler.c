#include "compiler.h"

#include "diagnostics.h"
#include "verdictfs/rustref/crates.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The time that rustc takes to print a tree grows with the cube of its depth. The limit is on CPU
 * time, so that a busy machine doesn't change the result. */
typedef struct {
    size_t size;
    rlim_t seconds;
} DumpLimits;

static const DumpLimits FILE_LIMITS = {.size = 512 << 20, .seconds = 20};
static const DumpLimits PACKAGE_LIMITS = {.size = (size_t)4 << 30, .seconds = 900};

static const DumpLimits *dump_limits(const Compiler *compiler)
{
    return compiler->is_package ? &PACKAGE_LIMITS : &FILE_LIMITS;
}

/* Each row ends with NULL. Without --emit=metadata, rustc also reports what only a full build
 * finds. */
static const char *const RUN_FLAGS[][7] = {
    [RUN_CHECK] = {"--emit=metadata"},
    [RUN_BUILD] = {"--emit=obj", "-Ccodegen-units=1"},
    [RUN_LINK] = {"--emit=metadata,link"},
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

    *compiler = (Compiler){
        .arena = arena,
        .rustc = rustc,
        .folder = "./",
        .file = entry,
        .scratch = scratch,
        .outputs = g_ptr_array_new_with_free_func((GDestroyNotify)vf_output_free),
    };

    const char *slash = strrchr(entry, '/');
    if (slash) {
        compiler->file = slash + 1;
        compiler->folder = vf_arena_strndup(arena, entry, compiler->file - entry);
    }
    return true;
}

void compiler_clear(Compiler *compiler)
{
    vf_temp_folder_clear(&compiler->scratch);
    g_clear_pointer(&compiler->outputs, g_ptr_array_unref);
    g_clear_error(&compiler->error);
}

/* `changes` are as in Compiler.environment. */
static GStrv make_environment(VfList changes, bool is_unstable)
{
    /* These would change what rustc prints or accepts. */
    static const char *const unwanted[] = {"MAKEFLAGS", "CARGO_MAKEFLAGS", "MFLAGS",
                                           "RUSTC_LOG", "RUST_BACKTRACE",  "RUSTC_BOOTSTRAP"};

    GStrv variables = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        variables = g_environ_unsetenv(variables, unwanted[i]);

    variables = rr_change_environment(variables, changes);

    /* A crash would otherwise leave its report beside the fixture. */
    variables = g_environ_setenv(variables, "RUSTC_ICE", "0", TRUE);
    /* Before glibc 2.37, the loader tries 70 more paths for libraries made for one kind of CPU. */
    variables = g_environ_setenv(variables, "GLIBC_TUNABLES", "glibc.cpu.hwcap_mask=0", FALSE);
    /* This makes a stable rustc accept the -Z flags and `#![feature]`. */
    if (is_unstable)
        variables = g_environ_setenv(variables, "RUSTC_BOOTSTRAP", "1", TRUE);
    return variables;
}

static void limit_cpu(pid_t pid, rlim_t max_seconds)
{
    /* Passing the soft limit raises SIGXCPU, which would leave a core file beside the fixture. */
    struct rlimit core_size = {.rlim_cur = 0, .rlim_max = 0};
    prlimit(pid, RLIMIT_CORE, &core_size, NULL);

    struct rlimit seconds = {.rlim_cur = max_seconds, .rlim_max = max_seconds * 2};
    prlimit(pid, RLIMIT_CPU, &seconds, NULL);
}

static bool was_killed_from_outside(const VfOutput *output)
{
    if (output->ending != VF_SIGNALLED)
        return false;

    int number = output->code;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

/* That rustc was killed says nothing about the program, so it must not become a result. verdictfs
 * stores no result for a side that dies of one of those signals, so we do the same as rustc did. */
static void die_of_signal(const Compiler *compiler, int number)
{
    vf_driver_trouble("%s was killed by signal %d", compiler->rustc, number);
    vf_remove_tree(compiler->scratch);

    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)raise(number);
}

/* The output of a run that wasn't made. */
static VfOutput *empty_output(void)
{
    VfOutput *output = g_new(VfOutput, 1);
    *output =
        (VfOutput){.ending = VF_CANCELLED, .out = g_string_new(NULL), .err = g_string_new(NULL)};
    return output;
}

static VfOutput *run_process(Compiler *compiler, const VfCommand *command, bool is_dump)
{
    if (compiler->error)
        return empty_output();

    VfProcess *process = vf_process_start(command, &compiler->error);
    if (!process)
        return empty_output();

    if (is_dump)
        limit_cpu(vf_process_id(process), dump_limits(compiler)->seconds);
    return vf_process_finish(process);
}

/* `crate` gives the folder and the environment, and `compiler` keeps the output. */
static VfOutput *run_rustc(Compiler *compiler, const char *const *argv, const Compiler *crate,
                           bool is_dump)
{
    g_auto(GStrv) variables =
        make_environment(crate->environment, is_dump || crate->allows_features);
    VfCommand command = {
        .argv = argv,
        .envp = (const char *const *)variables,
        .cwd = crate->folder,
        .stdout_limit = dump_limits(compiler)->size,
    };

    VfOutput *output = run_process(compiler, &command, is_dump);
    if (was_killed_from_outside(output))
        die_of_signal(compiler, output->code);
    g_ptr_array_add(compiler->outputs, output);
    return output;
}

static bool is_plain_run(RunKind kind)
{
    return kind == RUN_CHECK || kind == RUN_BUILD || kind == RUN_LINK;
}

static void add_run_flags(const Compiler *compiler, VfList *argv, RunKind kind)
{
    VfArena *arena = compiler->arena;
    for (const char *const *flag = RUN_FLAGS[kind]; *flag; flag++)
        vf_list_push(arena, argv, *flag);
    if (kind == RUN_THIR)
        vf_list_push(arena, argv, vf_arena_printf(arena, "-Zdump-mir-dir=%s", compiler->scratch));
    if (is_plain_run(kind))
        return;

    /* RUSTC_BOOTSTRAP would also let the program use unstable features. */
    if (!compiler->allows_features)
        vf_list_push(arena, argv, "-Zallow-features=");
    /* rustc would otherwise fold literal arguments into the format string. */
    vf_list_push(arena, argv, "-Zflatten-format-args=no");
}

static void add_source_file(VfArena *arena, VfList *argv, const char *file)
{
    /* rustc would take such a name for an option, or for a file of options. So we put "./" before
     * it, and have rustc take that off again in spans. */
    if (file[0] == '-' || file[0] == '@') {
        vf_list_push(arena, argv, "--remap-path-prefix=./=");
        file = vf_arena_printf(arena, "./%s", file);
    }
    vf_list_push(arena, argv, file);
}

/* Puts the file's text in the place of what rustc printed. A dump that can't be read has failed. */
static void take_dump_file(VfOutput *output, const char *path, size_t max_size)
{
    GString *text = vf_read_file(path, max_size, NULL);
    unlink(path);
    if (!text) {
        output->ending = VF_CANCELLED;
        return;
    }

    g_string_free(output->out, TRUE);
    output->out = text;
}

const char *compiler_crate_name(const Compiler *compiler)
{
    return compiler->crate_name ? compiler->crate_name : CRATE_NAME;
}

/* With no `out_dir`, the crate isn't named after its file, and writes to the scratch folder. */
static VfOutput *compile(Compiler *compiler, const Compiler *crate, RunKind kind,
                         const char *out_dir)
{
    VfArena *arena = compiler->arena;
    VfList argv = {0};
    vf_list_push(arena, &argv, compiler->rustc);
    if (!out_dir) {
        vf_list_push(arena, &argv, "--crate-name");
        vf_list_push(arena, &argv, compiler_crate_name(crate));
        out_dir = compiler->scratch;
    }
    vf_list_push(arena, &argv, "--error-format=json");

    bool is_dump = !is_plain_run(kind);
    const char *dump_file = NULL;
    if (is_dump && crate->runs_macros)
        dump_file = vf_arena_printf(arena, "%s/dump", out_dir);
    vf_list_push(arena, &argv, dump_file ? "-o" : "--out-dir");
    vf_list_push(arena, &argv, dump_file ? dump_file : out_dir);
    vf_list_push(arena, &argv, vf_arena_printf(arena, "--edition=%d", crate->edition));

    for (guint i = 0; i < crate->flags.len; i++)
        vf_list_push(arena, &argv, crate->flags.at[i]);
    add_run_flags(compiler, &argv, kind);
    if (crate->crate_type) {
        vf_list_push(arena, &argv, "--crate-type");
        vf_list_push(arena, &argv, crate->crate_type);
    }
    add_source_file(arena, &argv, crate->file);
    vf_list_push(arena, &argv, NULL);

    VfOutput *output = run_rustc(compiler, (const char *const *)argv.at, crate, is_dump);
    if (dump_file)
        take_dump_file(output, dump_file, dump_limits(compiler)->size);
    return output;
}

/* The name in the program's `#![crate_name]`, if rustc objects that it isn't CRATE_NAME. Else NULL.
 * Asking only then costs other programs nothing. */
static const char *own_crate_name(VfArena *arena, const VfOutput *output)
{
    static const char objection[] = "are required to match, but `" CRATE_NAME "` != `";
    if (vf_output_succeeded(output))
        return NULL;

    const char *found = strstr(output->err->str, objection);
    if (!found)
        return NULL;

    /* rustc would take "@name" for a file of options. It is no crate's name anyway. */
    const char *name = found + strlen(objection);
    if (*name == '@')
        return NULL;
    return vf_arena_strndup(arena, name, strcspn(name, "`"));
}

VfOutput *compiler_run(Compiler *compiler, RunKind kind)
{
    VfOutput *output = compile(compiler, compiler, kind, NULL);
    if (compiler->crate_name)
        return output;

    compiler->crate_name = own_crate_name(compiler->arena, output);
    if (!compiler->crate_name)
        return output;
    return compile(compiler, compiler, kind, NULL);
}

VfOutput *compiler_run_other(Compiler *compiler, const Compiler *crate, RunKind kind,
                             const char *out_dir)
{
    return compile(compiler, crate, kind, out_dir);
}

VfOutput *compiler_probe(Compiler *compiler, RunKind kind, const GString *source)
{
    Compiler probe = {
        .folder = compiler->scratch,
        .file = "probe.rs",
        .edition = 2021,
        .crate_type = "lib",
        .flags = compiler->probe_flags,
    };

    const char *path = vf_arena_printf(compiler->arena, "%s/%s", probe.folder, probe.file);
    if (!compiler->error)
        vf_replace_file(path, source->str, source->len, &compiler->error);
    return compile(compiler, &probe, kind, NULL);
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
    if (!vf_output_succeeded(output))
        return NULL;
    return dump_read(compiler->arena, output->out, &compiler->gap);
}

/* `rustc --version` prints "rustc 1.95.0 (HASH DATE)". */
const char *compiler_version(Compiler *compiler)
{
    const char *const argv[] = {compiler->rustc, "--version", NULL};
    const Compiler no_crate = {0};
    const VfOutput *output = run_rustc(compiler, argv, &no_crate, /*is_dump=*/false);
    if (!vf_output_succeeded(output) || !g_str_has_prefix(output->out->str, "rustc "))
        return NULL;

    const char *version = output->out->str + strlen("rustc ");
    return vf_arena_strndup(compiler->arena, version, strcspn(version, " \t\n"));
}
