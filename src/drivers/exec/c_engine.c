#include "c_engine.h"

#include "record.h"
#include "report.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const char RUNTIME_C[], HEAP_C[], CLOCK_C[], RUNTIME_H[], LEDGER_H[], PRELUDE_H[];

static const VfCEngine ENGINES[] = {
    {"native", "ir-oracle", "clang", .uses_ir = true},
    {"jit", "ir-subject", "clang", .uses_ir = true, .uses_jit = true},
    {"gcc", "cc-oracle", "gcc -O0"},
    {"clang", "cc-subject", "clang -O2"},
};

/* The runtime has a vf_NAME for each. */
static const char *const REPLACED[] = {
    "malloc", "calloc",       "realloc",      "aligned_alloc", "strdup", "strndup",
    "free",   "getline",      "getdelim",     "__assert_fail", "atexit", "time",
    "clock",  "gettimeofday", "timespec_get", "clock_gettime",
};

typedef struct {
    const VfCJob *job;
    VfArena *arena;
    VfSites sites;
    const char *runtime, *ir, *executable;
} Build;

const VfCEngine *vf_c_engine_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++)
        if (g_str_equal(name, ENGINES[i].name) || g_str_equal(name, ENGINES[i].alias))
            return &ENGINES[i];
    return NULL;
}

static const char *in_scratch(const Build *build, const char *name)
{
    return vf_arena_printf(build->arena, "%s/%s", build->job->scratch, name);
}

static const char *const *join(const Build *build, const void *first, const void *second)
{
    VfList words = {0};
    for (const char *const *word = first; *word; word++)
        vf_list_push(build->arena, &words, *word);
    for (const char *const *word = second; *word; word++)
        vf_list_push(build->arena, &words, *word);
    vf_list_push(build->arena, &words, NULL);
    return (const char *const *)words.at;
}

static VfOutput *run_tool(const char *const *argv, GError **error)
{
    g_autoptr(VfOutput) output = vf_process_run(&(VfCommand){.argv = argv}, error);
    if (!output || vf_output_succeeded(output))
        return g_steal_pointer(&output);
    fwrite(output->err->str, 1, output->err->len, stderr);
    g_autofree char *ending = vf_output_describe(output);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s %s", argv[0], ending);
    return NULL;
}

static bool run_compiler(const Build *build, const char *const *arguments, GError **error)
{
    g_autoptr(VfOutput) output = run_tool(join(build, build->job->compiler, arguments), error);
    return output != NULL;
}

static bool write_text(const Build *build, const char *name, const char *text, GError **error)
{
    return g_file_set_contents_full(in_scratch(build, name), text, -1, G_FILE_SET_CONTENTS_NONE,
                                    0644, error);
}

static bool build_runtime(const Build *build, GError **error)
{
    g_autoptr(GString) prelude = g_string_new(PRELUDE_H);
    for (size_t i = 0; i < G_N_ELEMENTS(REPLACED); i++)
        g_string_append_printf(prelude, "#pragma redefine_extname %s vf_%s\n", REPLACED[i],
                               REPLACED[i]);
    /* One unit builds sooner than three. */
    g_autofree char *source = g_strconcat(RUNTIME_C, HEAP_C, CLOCK_C, NULL);
    /* The compiler under test has no part in it, so that both sides have the same runtime. */
    g_autoptr(VfOutput) output = NULL;
    return write_text(build, "prelude.h", prelude->str, error) &&
           write_text(build, "ledger.h", LEDGER_H, error) &&
           write_text(build, "runtime.h", RUNTIME_H, error) &&
           write_text(build, "runtime.c", source, error) &&
           (output = run_tool(WORDS("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-pthread", "-o",
                                    build->runtime, in_scratch(build, "runtime.c")),
                              error));
}

static bool compile_source(const Build *build, const char *const *arguments, GError **error)
{
    const char *const *words =
        WORDS("-include", in_scratch(build, "prelude.h"), "-fsanitize=integer-divide-by-zero");
    /* Else an optimiser may rightly drop an allocation, and with it a live object. */
    for (size_t i = 0; i < G_N_ELEMENTS(REPLACED); i++)
        words = join(build, words,
                     WORDS(vf_arena_printf(build->arena, "-fno-builtin-%s", REPLACED[i])));
    words = join(build, join(build, words, build->job->flags), arguments);
    return run_compiler(build, join(build, words, WORDS("-x", "c", build->job->fixture)), error);
}

/* The runtime must start even in a program that calls nothing in it. */
static bool link_program(const Build *build, const char *input, GError **error)
{
    const char *const *words = WORDS("-no-pie", "-Wl,--no-as-needed", "-o", build->executable,
                                     input, build->runtime, "-lm");
    return run_compiler(build, join(build, words, build->job->flags), error);
}

static bool build_through_ir(Build *build, GError **error)
{
    g_autofree char *plain = NULL;
    if (!compile_source(build, WORDS("-S", "-emit-llvm", "-gline-tables-only", "-o", build->ir),
                        error) ||
        !g_file_get_contents(build->ir, &plain, NULL, error))
        return false;
    g_autoptr(GString) ir = vf_sites_instrument(&build->sites, plain);
    return write_text(build, basename(build->ir), ir->str, error) &&
           (build->job->engine->uses_jit || link_program(build, build->ir, error));
}

static bool build_directly(const Build *build, bool keeps_stack, GError **error)
{
    const char *object = in_scratch(build, "program.o");
    return compile_source(build,
                          WORDS("-c", "-o", object, keeps_stack ? "-finstrument-functions" : NULL),
                          error) &&
           link_program(build, object, error);
}

static void ledger_free(VfLedger *ledger)
{
    munmap(ledger, sizeof *ledger);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfLedger, ledger_free)

/* The file is sparse: only what the program touches takes room. */
static VfLedger *make_ledger(const char *path, GError **error)
{
    VF_AUTO_FD int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void *ledger = fd >= 0 && ftruncate(fd, sizeof(VfLedger)) == 0
                       ? mmap(NULL, sizeof(VfLedger), PROT_READ, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    if (ledger == MAP_FAILED) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }
    g_setenv(VF_LEDGER_VARIABLE, path, TRUE);
    return ledger;
}

static VfRun *run_program(const Build *build, const char *scratch, GError **error)
{
    const VfCJob *job = build->job;
    VfLaunch launch = {scratch, job->fixture, build->executable, WORDS(build->executable)};
    if (job->engine->uses_jit) {
        const char *library = vf_arena_printf(build->arena, "--dlopen=%s", build->runtime);
        launch.program = job->lli[0];
        launch.argv = join(build, job->lli, WORDS(library, build->ir));
    }
    return vf_world_run(&launch, error);
}

/* Keeping a stack would hold the optimiser back, so the build under test keeps none. A second one
 * does, and its frames count if it traps in the same way. */
static VfLedger *trace_trap(Build *build, const VfLedger *first, int status)
{
    const char *scratch = in_scratch(build, "again");
    g_mkdir_with_parents(scratch, 0700);
    g_autoptr(VfLedger) ledger = make_ledger(in_scratch(build, "again/ledger"), NULL);
    if (!ledger || !build_directly(build, true, NULL))
        return NULL;
    g_autoptr(VfOutput) symbols = run_tool(WORDS("nm", "-P", build->executable), NULL);
    g_autoptr(VfRun) run = run_program(build, scratch, NULL);
    if (!symbols || !run || run->status != status || ledger->stop != first->stop ||
        ledger->line != first->line)
        return NULL;
    vf_sites_add_symbols(&build->sites, symbols->out->str);
    return g_steal_pointer(&ledger);
}

GString *vf_c_engine_run(const VfCJob *job, GError **error)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    Build build = {job, arena, {arena, sites}};
    build.runtime = in_scratch(&build, "runtime.so");
    /* One argv[0] for every engine: lli ignores --fake-argv0. */
    build.ir = in_scratch(&build, job->engine->uses_jit ? "program" : "program.ll");
    build.executable = in_scratch(&build, "program");
    bool uses_ir = job->engine->uses_ir;
    if (!build_runtime(&build, error) ||
        !(uses_ir ? build_through_ir(&build, error) : build_directly(&build, false, error)))
        return NULL;

    g_autoptr(VfLedger) ledger = make_ledger(in_scratch(&build, "ledger"), error);
    g_autoptr(VfRun) run = ledger ? run_program(&build, job->scratch, error) : NULL;
    if (!run)
        return NULL;
    if (job->engine->uses_jit && !ledger->has_entered) {
        fwrite(run->err->str, 1, run->err->len, stderr);
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "lli didn't start the program");
        return NULL;
    }
    g_autoptr(VfLedger) traced = NULL;
    if (!uses_ir && !run->flooded && vf_ledger_shows_trap(ledger, run->status))
        traced = trace_trap(&build, ledger, run->status);
    g_autoptr(GString) report =
        vf_ledger_report(ledger, run->status, uses_ir ? ledger : traced, &build.sites);
    return vf_record_make(run, job->scratch, report, error);
}
