/* The sides' `build` commands. They are the user's own, so they get the whole environment. */
#include "cli.h"

#include <signal.h>
#include <unistd.h>

static void prepare_child(G_GNUC_UNUSED void *data)
{
    /* The build must not inherit the signals that we block or ignore. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);

    /* Our stdout is for results. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

static bool run_in(const char *folder, char **argv, GError **error)
{
    int status;
    if (!g_spawn_sync(folder, argv, NULL, G_SPAWN_SEARCH_PATH, prepare_child, NULL, NULL, NULL,
                      &status, error))
        return false;
    return g_spawn_check_wait_status(status, error);
}

/* `done` holds the folder and the command of each build that has run. */
static bool build_side(const VfConfig *config, const VfSideConfig *side, GHashTable *done,
                       GError **error)
{
    g_autofree char **argv = g_new0(char *, side->build.len + 1);
    memcpy(argv, side->build.at, side->build.len * sizeof *argv);
    g_autofree char *command = g_strjoinv(" ", argv);

    bool is_new = g_hash_table_add(done, g_strconcat(config->folder, "\n", command, NULL));
    if (!is_new)
        return true;

    g_autoptr(GError) failure = NULL;
    if (!run_in(config->folder, argv, &failure))
        return vf_fail(error, "%s/" VF_CONFIG_NAME ": the build of %s failed (%s): %s",
                       config->folder, side->name, command, failure->message);
    return true;
}

static bool build_config(const Session *session, const VfConfig *config, GHashTable *done,
                         GError **error)
{
    for (int i = 0; i < VF_SIDE_COUNT; i++) {
        const VfSideConfig *side = &config->sides[i];
        bool will_run = !side->snapshot || session->builds_all;
        if (side->build.len == 0 || !will_run)
            continue;
        if (!build_side(config, side, done, error))
            return false;
    }
    return true;
}

bool vf_build_sides(const Session *session, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *fixtures = session->listing->fixtures;
    const VfConfig *previous = NULL;
    for (guint i = 0; i < fixtures->len; i++) {
        const VfFixture *fixture = fixtures->pdata[i];
        if (fixture->config == previous)
            continue;

        if (!build_config(session, fixture->config, done, error))
            return false;
        previous = fixture->config;
    }
    return true;
}
