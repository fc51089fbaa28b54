#include "metadata/rustc.h"

static GStrv make_environment(VfList changes)
{
    GStrv variables = rr_change_environment(g_get_environ(), changes);

    /* A crash would otherwise leave its report among the user's files. */
    return g_environ_setenv(variables, "RUSTC_ICE", "0", TRUE);
}

/* `own_words` end with NULL. */
static VfOutput *run_rustc(const Toolchain *toolchain, const RrCrate *crate,
                           const char *const *own_words, char **environment, GError **error)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const char *words[] = {
        toolchain->rustc,
        crate->root_file,
        vf_arena_printf(arena, "--crate-name=%s", crate->name),
        vf_arena_printf(arena, "--edition=%d", crate->edition),
        rr_crate_is_proc_macro(crate) ? "--crate-type=proc-macro" : "--crate-type=lib",
        "--cap-lints=allow",
        "--error-format=short",
    };

    VfList argv = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        vf_list_push(arena, &argv, words[i]);
    for (guint i = 0; i < crate->cfgs.len; i++)
        vf_list_push(arena, &argv, vf_arena_printf(arena, "--cfg=%s", (char *)crate->cfgs.at[i]));
    for (guint i = 0; i < crate->flags.len; i++)
        vf_list_push(arena, &argv, crate->flags.at[i]);
    for (const char *const *word = own_words; *word; word++)
        vf_list_push(arena, &argv, *word);
    vf_list_push(arena, &argv, NULL);

    VfCommand command = {
        .argv = (const char *const *)argv.at,
        .envp = (const char *const *)environment,
        .cwd = crate->folder,
    };
    return vf_process_run(&command, error);
}

bool rustc_check(const Toolchain *toolchain, const RrCrate *crate, const char *scratch)
{
    const char *words[] = {"--emit=metadata", "--out-dir", scratch, NULL};
    g_auto(GStrv) environment = make_environment(crate->environment);
    g_autoptr(VfOutput) output = run_rustc(toolchain, crate, words, environment, NULL);
    return output && vf_output_succeeded(output);
}

/* rustc prints the whole crate even if it misses files that only the documentation includes, so
 * its output counts and its exit status doesn't. */
const SourceFile *rustc_expand(Session *session, const Toolchain *toolchain, const RrCrate *crate,
                               const char *scratch, GError **error)
{
    const char *path = vf_arena_printf(session->arena, "%s/%s.rs", scratch, crate->name);
    const char *words[] = {"-Zunpretty=expanded", "-o", path, NULL};
    g_auto(GStrv) environment = make_environment(crate->environment);
    environment = g_environ_setenv(environment, "RUSTC_BOOTSTRAP", "1", TRUE);

    g_autoptr(VfOutput) output = run_rustc(toolchain, crate, words, environment, error);
    if (!output)
        return NULL;

    const SourceFile *file = NULL;
    if (output->ending == VF_EXITED)
        file = session_load(session, path, NULL);
    if (!file) {
        const char *messages = output->err->str;
        vf_fail(error, "%s could not expand %s: %.*s", toolchain->rustc, crate->root_file,
                (int)strcspn(messages, "\n"), messages);
    }
    return file;
}
