/* sprig: prints a Rust program, resolved and typed, in the model of docs/model.md. */
#include "library/library.h"
#include "lint_levels/levels.h"
#include "lints/lints.h"
#include "metadata/configure.h"
#include "metadata/dependency.h"
#include "metadata/standard.h"
#include "output/output.h"
#include "resolve/resolve.h"
#include "wellformed/items.h"

/* Every pass recurses, at most MAX_NESTING deep; some run inside others. */
#define STACK_SIZE ((size_t)256 << 20)

static const char SUMMARY[] =
    "Prints a Rust program, resolved and typed by a front end of its own.\n"
    "It runs rustc only on the standard library and on dependencies.";

typedef struct {
    VfArena *arena;
    RrOptions options;
    Toolchain toolchain;
    GPtrArray *sessions; /* the programs point into them */
} Driver;

static CrateType crate_type_of(const RrBuild *build, bool needs_main)
{
    if (build->crate_type)
        return same_text(build->crate_type, "bin") ? CRATE_BINARY : CRATE_LIBRARY;
    return needs_main ? CRATE_BINARY : CRATE_EITHER;
}

/* Only a nightly compiler lists the unstable cfgs, of which this one always has a value. */
static bool has_nightly_cfgs(const Session *session)
{
    EACH (const char, cfg, session->cfgs)
        if (g_str_has_prefix(cfg, "relocation_model="))
            return true;
    return false;
}

/* Gives the session all that the passes start from. Returns NULL, or what sprig can't follow. */
static const char *prepare_session(const Driver *driver, Session *session, const RrCrate *crate,
                                   bool renew)
{
    const RrOptions *options = &driver->options;
    session->is_proc_macro = rr_crate_is_proc_macro(crate);
    session->signatures_only = options->signatures;
    session->crate_type = crate_type_of(crate->build, /*needs_main=*/options->compiletest);
    if (crate->build->is_full_build)
        session->missing_pass = "errors of a full build";

    const char *obstacle = configure_session(session, &driver->toolchain, crate);
    if (obstacle)
        return obstacle;
    session->allows_features = options->compiletest || has_nightly_cfgs(session);
    return load_dependencies(session, &driver->toolchain, options->entry, crate, renew);
}

/* NULL and `error` if the entry can't be read. */
static RrNode *run_passes(Session *session, const char *entry, GError **error)
{
    g_autoptr(Crate) crate = resolve_crate(session, entry, error);
    if (*error)
        return NULL;

    Program program = {.session = session, .crate = crate};
    if (crate) {
        lint_levels_read(session, crate->root->node);
        check_crate(&program, check_lints);
    }
    return output_program(&program, entry);
}

/* Works in a new session. With `renew`, the snapshots in the memo are not trusted. */
static RrNode *describe_crate(Driver *driver, const RrCrate *crate, bool renew, GError **error)
{
    Session *session = session_new(crate->edition);
    g_ptr_array_add(driver->sessions, session);
    if (!load_standard_library(session, &driver->toolchain, renew, error))
        return NULL;

    RrNode *program = NULL;
    const char *obstacle = prepare_session(driver, session, crate, renew);
    if (obstacle)
        program = rr_program(session->arena, rr_unsupported(session->arena, obstacle));
    else
        program = run_passes(session, driver->options.entry, error);

    if (program && !renew && library_is_damaged(session->library))
        return describe_crate(driver, crate, /*renew=*/true, error);

    if (session->missing_pass && !obstacle)
        vf_list_push(driver->arena, &driver->options.unchecked, session->missing_pass);
    return program;
}

static void close_session(void *data)
{
    Session *session = data;
    if (session->library)
        library_close(session->library);
    session_free(session);
}

static int print_builds(Driver *driver)
{
    VfList programs = {0};
    EACH (RrBuild, build, driver->options.builds) {
        const RrCrate *crate = rr_options_crate_graph(driver->arena, &driver->options, build);

        g_autoptr(GError) error = NULL;
        RrNode *program = NULL;
        if (!build->skip)
            program = describe_crate(driver, crate, /*renew=*/false, &error);
        if (error)
            return vf_driver_trouble("%s", error->message);

        vf_list_push(driver->arena, &programs, program);
    }
    return rr_print_builds(&driver->options, programs, "sprig", VF_VERSION);
}

static int run(char **argv)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GPtrArray) sessions = g_ptr_array_new_with_free_func(close_session);
    Driver driver = {.arena = arena, .sessions = sessions};
    RrOptions *options = &driver.options;

    g_autoptr(GError) error = NULL;
    if (!rr_options_parse(arena, options, argv, SUMMARY, NULL, &error))
        return vf_driver_trouble("%s", error->message);
    if (!toolchain_find(arena, &driver.toolchain, &options->inputs, &error))
        return vf_driver_skip("%s", error->message);
    if (!rr_options_ask_cargo(arena, options, driver.toolchain.rustc, &error))
        return vf_driver_trouble("%s", error->message);

    return print_builds(&driver);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_set_prgname("sprig");
    rr_cargo_act_as_wrapper(argv);
    return vf_driver_run_deep(run, argv, STACK_SIZE);
}
