#include "sage.h"

#include "../diagnostics.h"
#include "internal.h"

#include <string.h>

/* Sage names the crate after the file's stem. */
static const char *crate_name(VfArena *arena, const char *file)
{
    const char *dot = strrchr(file, '.');
    bool has_extension = dot && dot > file;
    size_t length = has_extension ? (size_t)(dot - file) : strlen(file);
    return g_strdelimit(vf_arena_strndup(arena, file, length), "-", '_');
}

/* Replaces the contents of `omissions` with what this conversion leaves out. */
static RrNode *convert_program(Program *program, Library *library, GPtrArray *omissions)
{
    VfArena *arena = program->compiler->arena;
    g_auto(Lowering) lowering = lowering_start(program, library);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_size(omissions, 0);

    Sage sage = {
        .lowering = &lowering,
        .arena = arena,
        .crate_name = crate_name(arena, program->compiler->file),
        .numbers = numbers,
        .paths = paths,
        .locals = locals,
        .omissions = omissions,
    };
    return sage_root(&sage);
}

static int print(Library *library, const RrOptions *options, RrNode *root, const char *partial)
{
    Compiler *compiler = library->compiler;
    RrNotes notes = {
        .entry = options->entry,
        .partial = partial,
        .unchecked = options->unchecked,
        .tool = "rustc",
        .version = library_version(library),
        .inputs = options->inputs,
        .renders = options->renders,
    };

    if (compiler->error)
        return vf_driver_trouble("%s", compiler->error->message);
    return rr_print(rr_program(compiler->arena, root), &notes);
}

static int print_without_dump(Compiler *compiler, Library *library, const RrOptions *options)
{
    RrNode *root = rr_node(compiler->arena, RR_ROOT);
    rr_set(root, RR_F_DEF, rr_external(compiler->arena, "?"));
    return print(library, options, root, "a program for which rustc gives no dump");
}

/* For a program without a THIR dump: it is a skip if a plain check rejects it too. */
static int explain_failure(Compiler *compiler, Library *library, const RrOptions *options)
{
    const VfOutput *output = compiler_run(compiler, RUN_CHECK);

    /* A broken installation reports errors too, and those are not the fixture's. */
    compiler_demand_working(compiler);
    if (compiler->error)
        return vf_driver_trouble("%s", compiler->error->message);

    VfList diagnostics = diagnostics_read(compiler->arena, output->err);
    const Diagnostic *error = diagnostics_first_error(diagnostics);
    if (error && output->code == RUSTC_EXIT_ERRORS)
        return vf_driver_skip("rustc rejects %s, and Sage prints no error spans: %s",
                              compiler->file, error->message);

    diagnostics_show(diagnostics, compiler->scratch);
    return print_without_dump(compiler, library, options);
}

static int convert_and_print(Compiler *compiler, Library *library, const RrOptions *options,
                             VfOutput *thir)
{
    g_auto(Program) program = {0};
    program_init(&program, compiler, thir);

    /* A conversion may raise questions about the library. Repeat it while they get answers. */
    g_autoptr(GPtrArray) omissions = g_ptr_array_new();
    RrNode *root = NULL;
    bool has_new_answers = true;
    while (has_new_answers && !program.failure) {
        root = convert_program(&program, library, omissions);
        program_check_fields(&program);
        if (!program.failure)
            has_new_answers = library_learn(library);
    }
    if (program.failure)
        return print_without_dump(compiler, library, options);

    g_ptr_array_add(omissions, NULL);
    g_autofree char *partial = g_strjoinv("; ", (char **)omissions->pdata);
    return print(library, options, root, *partial ? partial : NULL);
}

int sage_run(Compiler *compiler, Library *library, const RrOptions *options)
{
    if (options->signatures)
        return vf_driver_trouble("--sage can't be combined with --signatures");
    if (memmem(options->source, options->source_length, "//#", strlen("//#")))
        return vf_driver_skip("%s has //# annotations, and Sage prints no error spans",
                              compiler->file);

    /* Sage's own oracle compiles every fixture this way. */
    compiler->edition = 2021;
    compiler->crate_type = "lib";
    VfOutput *thir = compiler_run(compiler, RUN_THIR);
    if (!vf_output_succeeded(thir))
        return explain_failure(compiler, library, options);

    diagnostics_show(diagnostics_read(compiler->arena, thir->err), compiler->scratch);
    return convert_and_print(compiler, library, options, thir);
}
