#include "sage.h"

#include "../diagnostics.h"
#include "narrowing.h"

#include <string.h>

static const char *crate_name(VfArena *arena, const char *file)
{
    const char *dot = strrchr(file, '.');
    char *stem = vf_arena_strndup(arena, file, dot && dot > file ? dot - file : (int)strlen(file));
    return g_strdelimit(stem, "-", '_');
}

static RrNode *narrow(Program *program, Library *library, GPtrArray *gaps)
{
    VfArena *arena = program->compiler->arena;
    g_auto(Lowering) l = lowering_start(program, library);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_size(gaps, 0);
    const char *krate = crate_name(arena, program->compiler->file);
    return sage_root(&(Sage){&l, arena, krate, numbers, paths, locals, gaps});
}

static int print(Library *library, const RrOptions *options, RrNode *root, const char *partial)
{
    Compiler *compiler = library->compiler;
    RrNotes notes = {.entry = options->entry,
                     .partial = partial,
                     .tool = "rustc",
                     .version = library_version(library),
                     .inputs = options->inputs};
    return compiler->error ? vf_driver_trouble("%s", compiler->error->message)
                           : rr_print(rr_program(compiler->arena, root), &notes);
}

static int print_without_dump(Compiler *compiler, Library *library, const RrOptions *options)
{
    RrNode *root = rr_node(compiler->arena, RR_ROOT);
    rr_set(root, RR_F_DEF, rr_external(compiler->arena, "?"));
    return print(library, options, root, "a program for which rustc gives no dump");
}

static int explain_failure(Compiler *compiler, Library *library, const RrOptions *options)
{
    const VfOutput *output = compiler_run(compiler, RUN_CHECK);
    /* A broken installation reports errors too, and those are not the fixture's. */
    compiler_demand_working(compiler);
    if (compiler->error)
        return vf_driver_trouble("%s", compiler->error->message);
    VfList diagnostics = diagnostics_read(compiler->arena, output->err);
    for (guint i = 0; i < diagnostics.len && output->code == 1; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        if (diagnostic->is_error)
            return vf_driver_skip("rustc rejects %s, and Sage prints no error spans: %s",
                                  compiler->file, diagnostic->message);
    }
    diagnostics_show(diagnostics, compiler->scratch);
    return print_without_dump(compiler, library, options);
}

int sage_run(Compiler *compiler, Library *library, const RrOptions *options)
{
    if (options->signatures)
        return vf_driver_trouble("--sage can't be combined with --signatures");
    if (memmem(options->source, options->source_length, "//#", strlen("//#")))
        return vf_driver_skip("%s has //# annotations, and Sage prints no error spans",
                              compiler->file);
    compiler->edition = 2021;
    compiler->crate_type = "lib";
    VfOutput *thir = compiler_run(compiler, RUN_THIR);
    if (!vf_output_succeeded(thir))
        return explain_failure(compiler, library, options);
    diagnostics_show(diagnostics_read(compiler->arena, thir->err), compiler->scratch);

    g_auto(Program) program = {0};
    program_init(&program, compiler, thir);
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    RrNode *root = NULL;
    while (!program.failure && (!root || library_learn(library)))
        root = narrow(&program, library, gaps);
    if (program.failure)
        return print_without_dump(compiler, library, options);
    g_ptr_array_add(gaps, NULL);
    g_autofree char *partial = g_strjoinv("; ", (char **)gaps->pdata);
    return print(library, options, root, *partial ? partial : NULL);
}
