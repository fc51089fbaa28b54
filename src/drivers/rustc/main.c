/* verdictfs-rustc: prints a program as the installed rustc sees it, in the model of docs/model.md.
 */
#include "auxiliary.h"
#include "diagnostics.h"
#include "lower/lower.h"
#include "sage/sage.h"
#include "verdictfs/rustref/toolchain.h"

#include <string.h>

/* The walks recurse, on trees whose depth only the limit on a dump's size bounds. */
#define STACK_SIZE ((size_t)1 << 30)

static VfOutput *check(Compiler *compiler, RunKind kind, VfList *diagnostics)
{
    VfOutput *output = compiler_run(compiler, kind);
    *diagnostics = diagnostics_read(compiler->arena, output->err);
    if (compiler->crate_type || !diagnostics_have_code(*diagnostics, "E0601"))
        return output;
    compiler->crate_type = "lib";
    return check(compiler, kind, diagnostics);
}

static RrNode *error_spans(VfArena *arena, VfList diagnostics)
{
    VfList spans = {0};
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        for (guint j = 0; diagnostic->is_error && j < diagnostic->spans.len; j++) {
            const DiagnosticSpan *at = diagnostic->spans.at[j];
            RrSpan *span = VF_NEW(arena, RrSpan);
            *span = (RrSpan){at->file, at->line, at->column, at->end_line, at->end_column};
            vf_list_push(arena, &spans, span);
        }
    }
    return rr_errors(arena, spans);
}

static RrNode *without_dump(VfArena *arena, const char *dump)
{
    const char *what = vf_arena_printf(arena, "program for which rustc gives no %s", dump);
    return rr_program(arena, rr_unsupported(arena, what));
}

/* It failed, but neither with an error in JSON nor as a panic does: it is no working rustc. */
static bool is_refusal_to_run(const VfOutput *output, VfList diagnostics)
{
    for (guint i = 0; i < diagnostics.len; i++)
        if (((const Diagnostic *)diagnostics.at[i])->is_error)
            return false;
    return output->ending == VF_EXITED && output->code != 0 && output->code != 101;
}

/* A broken installation crashes, can't load `std`, or reports errors that have no place. */
static bool blames_the_program(const VfOutput *output, VfList diagnostics)
{
    if (output->ending != VF_EXITED || output->code != 1)
        return false;
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        if (diagnostic->is_error)
            return diagnostic->spans.len > 0 && !strstr(diagnostic->message, "crate");
    }
    return false;
}

/* From a plain check: the flags of the dumps change some errors and most messages. */
static RrNode *describe_failure(Compiler *compiler, const VfOutput *output, VfList diagnostics)
{
    if (!blames_the_program(output, diagnostics))
        compiler_demand_working(compiler);
    if (compiler->error)
        return NULL;
    diagnostics_show(diagnostics, compiler->scratch);
    if (is_refusal_to_run(output, diagnostics))
        vf_fail(&compiler->error, "%s exited with status %d", compiler->rustc, output->code);
    if (output->ending == VF_EXITED && output->code == 1)
        return error_spans(compiler->arena, diagnostics);
    return without_dump(compiler->arena,
                        vf_output_succeeded(output) ? "THIR dump" : "verdict, because it crashes");
}

static bool mentions(const RrOptions *options, const char *word)
{
    return memmem(options->source, options->source_length, word, strlen(word)) != NULL;
}

/* The dumps need a mode that lets `#![feature]` through for a feature that has become stable. And
 * a test that is marked as having errors can do without the try at a dump. */
static bool wants_check_first(const RrOptions *options)
{
    return mentions(options, "feature") || (mentions(options, "//~") && mentions(options, "ERROR"));
}

/* Such a file can do without the try as a binary. */
static bool surely_lacks_main(const RrOptions *options)
{
    return !mentions(options, "main") && !mentions(options, "crate_type") &&
           !mentions(options, "mod") && !mentions(options, "include") && !mentions(options, "aux-");
}

static RrNode *lower(Compiler *compiler, Library *library, VfOutput *thir)
{
    g_auto(Program) program = {0};
    program_init(&program, compiler, thir);
    RrNode *root = NULL;
    while (!program.failure && (!root || library_learn(library)))
        root = lower_program(&program, library);
    if (program.failure)
        return without_dump(compiler->arena, program.failure);
    rr_map(compiler->arena, root, NULL, NULL);
    return rr_program(compiler->arena, root);
}

static RrNode *describe(Compiler *compiler, Library *library, const RrOptions *options)
{
    VfList diagnostics = {0};
    VfOutput *plain = wants_check_first(options) ? check(compiler, RUN_CHECK, &diagnostics) : NULL;
    if (plain && !vf_output_succeeded(plain))
        return describe_failure(compiler, plain, diagnostics);
    if (!compiler->crate_type && surely_lacks_main(options))
        compiler->crate_type = "lib";
    VfOutput *thir = check(compiler, RUN_THIR, &diagnostics);
    if (!vf_output_succeeded(thir)) {
        plain = check(compiler, RUN_CHECK, &diagnostics);
        return describe_failure(compiler, plain, diagnostics);
    }
    diagnostics_show(diagnostics, compiler->scratch);
    return lower(compiler, library, thir);
}

static int print_builds(Compiler *compiler, Memo *memo, RrOptions *options, const char *version)
{
    /* What is learnt of a fixture's own crates must not outlive the build. */
    g_autoptr(GPtrArray) private_memos = g_ptr_array_new_with_free_func((GDestroyNotify)memo_close);
    VfList programs = {0};
    for (guint i = 0; i < options->builds.len && !compiler->error; i++) {
        RrBuild *build = options->builds.at[i];
        if (i > 0)
            vf_empty_folder(compiler->scratch);
        Library library = {compiler, build->auxiliaries.len ? memo_open(NULL) : memo};
        if (library.memo != memo)
            g_ptr_array_add(private_memos, library.memo);
        build->skip = prepare_build(compiler, options, build);
        vf_list_push(compiler->arena, &programs,
                     build->skip ? NULL : describe(compiler, &library, options));
    }
    return compiler->error ? vf_driver_trouble("%s", compiler->error->message)
                           : rr_print_builds(options, programs, "rustc", version);
}

static int run(char **argv)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GError) error = NULL;
    const char *name = "rustc";
    bool is_sage = false;
    const VfOption own[] = {
        {.name = "sage",
         .type = VF_OPTION_FLAG,
         .flag = &is_sage,
         .help = "Print the format that Sage prints"},
        {.name = "rustc",
         .type = VF_OPTION_TEXT,
         .text = &name,
         .value_name = "PATH",
         .help = "The compiler (default: rustc)"},
        {0},
    };
    RrOptions options;
    const char *rustc = NULL;
    g_auto(Compiler) compiler = {0};
    if (!rr_options_parse(arena, &options, argv,
                          "Prints a Rust program, resolved and typed, as rustc sees it.", own,
                          &error) ||
        !(rustc = rr_toolchain_find(arena, name, &options.inputs, &error)) ||
        !compiler_init(&compiler, arena, rustc, options.entry, &error))
        return vf_driver_trouble("%s", error->message);
    compiler.edition = options.edition;
    compiler.crate_type = options.crate_type;

    g_autoptr(Memo) memo = memo_open(rr_toolchain_identity(arena, rustc, &options.inputs));
    Library library = {&compiler, memo};
    const char *version = library_version(&library);
    if (is_sage || !rr_options_skip(&options))
        rr_toolchain_warn_if_untested(version);
    return is_sage ? sage_run(&compiler, &library, &options)
                   : print_builds(&compiler, memo, &options, version);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_set_prgname("verdictfs-rustc");
    return vf_driver_run_deep(run, argv, STACK_SIZE);
}
