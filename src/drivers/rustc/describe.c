#include "describe.h"

#include "diagnostics.h"
#include "lower/lower.h"

#include <string.h>

#define NO_MAIN_ERROR "E0601"

/* A run of rustc that checks the program. */
typedef struct {
    VfOutput *output;
    VfList diagnostics;
} Check;

/* A program that names no crate type and has no `main` is checked again as a library, and so are
 * all its later runs. Under --compiletest, the missing `main` is the error that the test means. */
static Check run_check(Compiler *compiler, const RrOptions *options, RunKind kind)
{
    VfOutput *output = compiler_run(compiler, kind);
    VfList diagnostics = diagnostics_read(compiler->arena, output->err);

    bool may_be_library = !compiler->crate_type && !options->compiletest;
    if (may_be_library && diagnostics_have_code(diagnostics, NO_MAIN_ERROR)) {
        compiler->crate_type = "lib";
        return run_check(compiler, options, kind);
    }
    return (Check){.output = output, .diagnostics = diagnostics};
}

static RrSpan *model_span(VfArena *arena, const DiagnosticSpan *source, const char *code)
{
    RrSpan *span = VF_NEW(arena, RrSpan);
    *span = (RrSpan){
        .file = source->file,
        .line = source->line,
        .column = source->column,
        .end_line = source->end_line,
        .end_column = source->end_column,
        .label = *code ? code : NULL,
    };
    return span;
}

static RrNode *error_spans(VfArena *arena, VfList diagnostics)
{
    VfList spans = {0};
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        if (!diagnostic->is_error)
            continue;
        for (guint j = 0; j < diagnostic->spans.len; j++)
            vf_list_push(arena, &spans,
                         model_span(arena, diagnostic->spans.at[j], diagnostic->code));
    }
    return rr_errors(arena, spans);
}

/* A placeholder for the whole program. `missing` is what rustc didn't give. */
static RrNode *unsupported_program(VfArena *arena, const char *missing)
{
    const char *what = vf_arena_printf(arena, "program for which rustc gives no %s", missing);
    return rr_program(arena, rr_unsupported(arena, what));
}

static bool exited_with(const VfOutput *output, int status)
{
    return output->ending == VF_EXITED && output->code == status;
}

/* A working rustc fails only by reporting an error or by crashing. */
static bool failed_without_reason(Check check)
{
    const VfOutput *output = check.output;
    if (diagnostics_first_error(check.diagnostics))
        return false;
    return output->ending == VF_EXITED && output->code != 0 && output->code != RUSTC_EXIT_PANIC;
}

/* A broken installation crashes, reports errors without a span, or can't load the crate `std`. */
static bool is_surely_the_programs_fault(Check check)
{
    if (!exited_with(check.output, RUSTC_EXIT_ERRORS))
        return false;

    const Diagnostic *error = diagnostics_first_error(check.diagnostics);
    return error && error->spans.len > 0 && !strstr(error->message, "crate");
}

/* For a program without a THIR dump. `check` must be a plain one, since the flags of the dumps
 * change some errors and most messages. */
static RrNode *describe_failure(Compiler *compiler, Check check)
{
    if (!is_surely_the_programs_fault(check))
        compiler_demand_working(compiler);
    if (compiler->error)
        return NULL;

    diagnostics_show(check.diagnostics, compiler->scratch);
    if (failed_without_reason(check))
        vf_fail(&compiler->error, "%s exited with status %d", compiler->rustc, check.output->code);

    if (exited_with(check.output, RUSTC_EXIT_ERRORS))
        return error_spans(compiler->arena, check.diagnostics);
    if (vf_output_succeeded(check.output))
        return unsupported_program(compiler->arena, "THIR dump");
    return unsupported_program(compiler->arena, "verdict, because it crashes");
}

static bool source_mentions(const RrOptions *options, const char *word)
{
    return memmem(options->source, options->source_length, word, strlen(word)) != NULL;
}

/* True for `feature(…)`, whatever may stand before the bracket, but not for `feature = "std"`. */
static bool may_enable_feature(const RrOptions *options)
{
    static const char word[] = "feature";

    const char *end = options->source + options->source_length;
    const char *at = memmem(options->source, options->source_length, word, strlen(word));
    while (at) {
        at += strlen(word);
        while (at < end && (guchar)*at <= ' ')
            at++;
        if (at < end && (strchr("([{/", *at) || !g_ascii_isprint(*at)))
            return true;
        at = memmem(at, end - at, word, strlen(word));
    }
    return false;
}

static bool needs_plain_check_first(const RrOptions *options)
{
    /* A stable rustc rejects `#![feature]`. With the flags of the dumps, it accepts one for a
     * feature that has become stable. */
    if (!options->compiletest && may_enable_feature(options))
        return true;

    /* A test marked `//~ ERROR` is likely to fail, which saves the run for the dump. */
    return source_mentions(options, "//~") && source_mentions(options, "ERROR");
}

/* True only if the file has no `main`, can't get one from another file, and sets no crate type. */
static bool is_surely_a_library(const RrOptions *options)
{
    static const char *const words[] = {"main", "crate_type", "mod", "include", "aux-"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (source_mentions(options, words[i]))
            return false;
    }
    return true;
}

static RrNode *describe_success(Compiler *compiler, Library *library, VfOutput *thir)
{
    g_auto(Program) program = {0};
    program_init(&program, compiler, thir);

    /* Lowering may raise questions about the library. Repeat it while they get answers. */
    RrNode *root = NULL;
    bool has_new_answers = true;
    while (has_new_answers && !program.failure) {
        root = lower_program(&program, library);
        program_check_fields(&program);
        if (!program.failure)
            has_new_answers = library_learn(library);
    }
    if (program.failure)
        return unsupported_program(compiler->arena, program.failure);

    rr_map(compiler->arena, root, NULL, NULL);
    return rr_program(compiler->arena, root);
}

RrNode *describe_program(Compiler *compiler, Library *library, const RrOptions *options,
                         const RrBuild *build)
{
    if (build->is_full_build || needs_plain_check_first(options)) {
        RunKind kind = build->is_full_build ? RUN_BUILD : RUN_CHECK;
        Check plain = run_check(compiler, options, kind);
        if (!vf_output_succeeded(plain.output))
            return describe_failure(compiler, plain);
    }

    /* This saves the run that would find out that there is no `main`. */
    if (!compiler->crate_type && !options->compiletest && is_surely_a_library(options))
        compiler->crate_type = "lib";

    Check thir = run_check(compiler, options, RUN_THIR);
    if (!vf_output_succeeded(thir.output))
        return describe_failure(compiler, run_check(compiler, options, RUN_CHECK));

    diagnostics_show(thir.diagnostics, compiler->scratch);
    return describe_success(compiler, library, thir.output);
}
