/* verdictfs-rustc: prints a program as rustc sees it, in the model of docs/model.md. */
#include "canary.h"
#include "crates.h"
#include "describe.h"
#include "render/render.h"
#include "sage/sage.h"
#include "verdictfs/rustref/toolchain.h"

/* Walks over the dumps recurse, and only the limit on a dump's size bounds their depth. */
#define STACK_SIZE ((size_t)1 << 30)

typedef struct {
    RrOptions shared; /* those that sprig has too */
    const char *rustc_name;
    bool is_sage;
} Options;

/* A fixture has one build for each of its revisions. */
static int print_builds(Compiler *compiler, Memo *memo, RrOptions *options, const char *version)
{
    g_autoptr(GPtrArray) private_memos = g_ptr_array_new_with_free_func((GDestroyNotify)memo_close);
    VfList programs = {0};
    for (guint i = 0; i < options->builds.len; i++) {
        if (compiler->error)
            break;
        if (i > 0)
            vf_empty_folder(compiler->scratch);

        RrBuild *build = options->builds.at[i];
        const RrCrate *crate = rr_options_crate_graph(compiler->arena, options, build);

        /* Answers about a fixture's own crates must not get into the toolchain's memo. */
        Library library = {.compiler = compiler, .memo = memo};
        if (crate->dependencies.len > 0 || crate->needs_cargo_build) {
            library.memo = memo_open(NULL);
            g_ptr_array_add(private_memos, library.memo);
        }

        RrNode *program = NULL;
        build->skip = prepare_crate(compiler, crate);
        if (!build->skip)
            program = describe_program(compiler, &library, options, build);
        vf_list_push(compiler->arena, &programs, program);
    }

    if (compiler->error)
        return vf_driver_trouble("%s", compiler->error->message);
    return rr_print_builds(options, programs, "rustc", version);
}

static bool parse_options(VfArena *arena, Options *options, char **argv, GError **error)
{
    *options = (Options){.rustc_name = "rustc"};
    const VfOption own[] = {
        {.name = "sage",
         .type = VF_OPTION_FLAG,
         .flag = &options->is_sage,
         .help = "Print the format that Sage prints"},
        {.name = "rustc",
         .type = VF_OPTION_TEXT,
         .text = &options->rustc_name,
         .value_name = "PATH",
         .help = "The compiler (default: rustc)"},
        {0},
    };
    const char *summary =
        "Prints Rust as rustc types it; `--render` alone shows such JSON as text.";
    return rr_options_parse(arena, &options->shared, argv, summary, own, error);
}

static int run(char **argv)
{
    if (g_strcmp0(argv[1], "--render") == 0) {
        if (argv[2])
            return vf_driver_trouble("--render reads stdin, and takes no file and no other option");
        return render_run();
    }

    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GError) error = NULL;
    Options options;
    if (!parse_options(arena, &options, argv, &error))
        return vf_driver_trouble("%s", error->message);

    RrOptions *shared = &options.shared;
    shared->renders = true;

    const char *rustc = rr_toolchain_find(arena, options.rustc_name, &shared->inputs, &error);
    if (!rustc)
        return vf_driver_trouble("%s", error->message);

    if (!options.is_sage && !rr_options_ask_cargo(arena, shared, rustc, &error))
        return vf_driver_trouble("%s", error->message);

    g_auto(Compiler) compiler = {0};
    if (!compiler_init(&compiler, arena, rustc, shared->entry, &error))
        return vf_driver_trouble("%s", error->message);
    compiler.edition = shared->edition;
    compiler.crate_type = shared->crate_type;

    g_autoptr(Memo) memo = memo_open(rr_toolchain_identity(arena, rustc, &shared->inputs));
    Library library = {.compiler = &compiler, .memo = memo};
    const char *version = library_version(&library);
    compiler.runs_macros = shared->run_build_code;
    compiler.allows_features = shared->compiletest || rr_toolchain_is_nightly(version);

    /* --sage follows no directives, so none of them makes it skip. */
    bool will_compile = options.is_sage || !rr_options_skip(shared);
    if (will_compile && !rr_toolchain_is_tested(version)) {
        rr_toolchain_warn_untested(version);
        const char *doubt = canary_doubt(arena, memo, rustc, version);
        if (doubt)
            vf_list_push(arena, &shared->unchecked, doubt);
    }

    if (options.is_sage)
        return sage_run(&compiler, &library, shared);
    return print_builds(&compiler, memo, shared, version);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_set_prgname("verdictfs-rustc");
    rr_cargo_act_as_wrapper(argv);
    return vf_driver_run_deep(run, argv, STACK_SIZE);
}
