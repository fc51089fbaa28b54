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
    g_autoptr(GHashTable) externals = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) callees = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) missed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) derives = g_hash_table_new(NULL, NULL);
    Lowering l = {.arena = arena,
                  .program = program,
                  .hir = program->hir,
                  .library = library,
                  .shown = shown,
                  .externals = externals,
                  .callees = callees,
                  .missed = missed,
                  .derives = derives,
                  .item = program->hir->root};
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_size(gaps, 0);
    const char *krate = crate_name(arena, program->compiler->file);
    return sage_root(&(Sage){&l, arena, krate, numbers, paths, locals, gaps});
}

/* The printer lists only the model's own placeholders, and Sage's are ordinary nodes to it. */
static int add_gaps_to_notes(const GPtrArray *gaps)
{
    if (gaps->len == 0 || !vf_driver_wants_notes())
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) notes = vf_read_file(g_getenv("VERDICTFS_NOTES"), G_MAXINT, &error);
    if (!notes)
        return vf_driver_trouble("%s", error->message);
    if (strstr(notes->str, "\"partial\":["))
        return 0;
    g_autoptr(GString) member = g_string_new("\"partial\":");
    g_autoptr(GString) list = g_string_new(NULL);
    VfJsonWriter writer = {.out = list, .compact = true};
    vf_json_open(&writer, '[');
    for (guint i = 0; i < gaps->len; i++)
        vf_json_put_string(&writer, gaps->pdata[i]);
    vf_json_close(&writer, ']');
    g_string_append_printf(member, "%s,", g_strchomp(list->str));
    g_autoptr(GString) nothing_more = g_string_new(NULL);
    return vf_driver_finish(nothing_more, g_string_insert(notes, strlen("{"), member->str));
}

static int print(Library *library, const RrOptions *options, RrNode *root, const GPtrArray *gaps)
{
    Compiler *compiler = library->compiler;
    const char *version = library_version(library);
    if (compiler->error)
        return vf_driver_trouble("%s", compiler->error->message);
    /* Sage reads no directives, so there is one build. */
    RrBuild build = {.edition = compiler->edition, .crate_type = compiler->crate_type};
    RrOptions plain = *options;
    plain.builds = (VfList){0};
    vf_list_push(compiler->arena, &plain.builds, &build);
    VfList programs = {0};
    vf_list_push(compiler->arena, &programs, rr_program(compiler->arena, root));
    int status = rr_print(&plain, programs, "rustc", version);
    return status ? status : add_gaps_to_notes(gaps);
}

static int print_without_dump(Compiler *compiler, Library *library, const RrOptions *options)
{
    RrNode *root = rr_node(compiler->arena, RR_ROOT);
    rr_set(root, RR_F_DEF, rr_external(compiler->arena, "?"));
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    g_ptr_array_add(gaps, "a program for which rustc gives no dump");
    return print(library, options, root, gaps);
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
    return print(library, options, root, gaps);
}
