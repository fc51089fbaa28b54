/* sprig: prints a Rust program, resolved and typed, in the model of docs/model.md. */
#include "expand/expand.h"
#include "metadata/configure.h"
#include "metadata/dependency.h"
#include "metadata/snapshot.h"
#include "output/output.h"
#include "wellformed/items.h"

/* Every pass recurses, at most MAX_NESTING deep; some run inside others. */
#define STACK_SIZE ((size_t)256 << 20)

/* The tree points into the session. NULL and `error` if the entry can't be read. */
static RrNode *describe(Session *session, const char *entry, const RrBuild *build, bool needs_main,
                        GError **error)
{
    VfArena *arena = session->arena;
    if (g_strcmp0(build->crate_type, "proc-macro") == 0)
        return rr_program(arena, rr_unsupported(arena, "crate type proc-macro"));
    session->crate_type = !build->crate_type                    ? CRATE_EITHER
                          : same_text(build->crate_type, "bin") ? CRATE_BINARY
                                                                : CRATE_LIBRARY;
    if (session->crate_type == CRATE_EITHER && needs_main)
        session->crate_type = CRATE_BINARY;
    if (build->crate_name)
        return rr_program(arena, rr_unsupported(arena, "--crate-name"));
    if (build->is_full_build)
        session->missing_pass = "errors of a full build";
    session->lints_are_capped = build->cap_lints && vf_is_one_of(build->cap_lints, "allow warn");
    session->may_allow_overflow = session->lints_are_capped;
    Node *root = expand_crate(session, entry, error);
    if (*error)
        return NULL;
    g_autoptr(Crate) crate = root ? resolve_crate(session, root) : NULL;
    Program program = {session, crate};
    if (crate)
        check_crate(&program);
    return output_program(&program, entry);
}

/* The same in a new session, which is added to `sessions`. A snapshot that turns out to be
 * damaged is made anew, once. */
static RrNode *describe_with_library(GPtrArray *sessions, const Snapshot *snapshot,
                                     const RrOptions *options, const RrCrate *crate, GError **error)
{
    for (bool renew = false;; renew = true) {
        Session *session = session_new(crate->edition);
        g_ptr_array_add(sessions, session);
        session->signatures_only = options->signatures;
        if (!library_open(session, snapshot, renew, error))
            return NULL;
        configure_session(session, crate);
        const char *obstacle = configure_obstacle(session->arena, crate);
        if (!obstacle)
            obstacle = library_add_dependencies(session, snapshot, options->entry, crate);
        if (obstacle)
            return rr_program(session->arena, rr_unsupported(session->arena, obstacle));
        RrNode *program =
            describe(session, options->entry, crate->build, options->compiletest, error);
        if (!program || renew || !library_is_damaged(session->library))
            return program;
    }
}

static void close_session(void *data)
{
    Session *session = data;
    if (session->library)
        library_close(session->library);
    session_free(session);
}

static int run(char **argv)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GError) error = NULL;
    RrOptions options;
    if (!rr_options_parse(arena, &options, argv,
                          "Prints a Rust program, resolved and typed by a front end of its own.\n"
                          "It runs rustc only on the standard library and auxiliary crates.",
                          NULL, &error))
        return vf_driver_trouble("%s", error->message);
    const Snapshot *snapshot = snapshot_find(arena, &options.inputs, &error);
    if (!snapshot)
        return vf_driver_skip("%s", error->message);
    if (!rr_options_ask_cargo(arena, &options, snapshot->source.rustc,
                              /*builds_dependencies=*/false, &error))
        return vf_driver_trouble("%s", error->message);
    g_autoptr(GPtrArray) sessions = g_ptr_array_new_with_free_func(close_session);
    VfList programs = {0};
    for (guint i = 0; i < options.builds.len; i++) {
        const RrBuild *build = options.builds.at[i];
        const RrCrate *crate = rr_options_crate_graph(arena, &options, build);
        vf_list_push(arena, &programs,
                     build->skip
                         ? NULL
                         : describe_with_library(sessions, snapshot, &options, crate, &error));
        if (error)
            return vf_driver_trouble("%s", error->message);
        const Session *last = build->skip ? NULL : sessions->pdata[sessions->len - 1];
        if (last && last->missing_pass)
            vf_list_push(arena, &options.unchecked, last->missing_pass);
    }
    return rr_print_builds(&options, programs, "sprig", VF_VERSION);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_set_prgname("sprig");
    rr_cargo_act_as_wrapper(argv);
    return vf_driver_run_deep(run, argv, STACK_SIZE);
}
