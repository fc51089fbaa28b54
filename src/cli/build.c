/* The sides' `build` commands. They are the user's own, so they get the whole environment. */
#include "cli.h"

#include <signal.h>
#include <unistd.h>

static void prepare_child(G_GNUC_UNUSED void *data)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    /* Our stdout is for results. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

static bool build(const VfConfig *config, const VfSideConfig *side, GHashTable *done,
                  GError **error)
{
    g_autofree char **argv = g_new0(char *, side->build.len + 1);
    memcpy(argv, side->build.at, side->build.len * sizeof *argv);
    g_autofree char *command = g_strjoinv(" ", argv);
    if (!g_hash_table_add(done, g_strconcat(config->folder, "\n", command, NULL)))
        return true;
    int status;
    g_autoptr(GError) failure = NULL;
    return (g_spawn_sync(config->folder, argv, NULL, G_SPAWN_SEARCH_PATH, prepare_child, NULL, NULL,
                         NULL, &status, &failure) &&
            g_spawn_check_wait_status(status, &failure)) ||
           vf_fail(error, "%s/" VF_CONFIG_NAME ": the build of %s failed (%s): %s", config->folder,
                   side->name, command, failure->message);
}

bool vf_build_sides(const Session *session, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *places = session->listing->fixtures;
    const VfConfig *last = NULL;
    for (guint i = 0; i < places->len; i++) {
        const VfConfig *config = ((VfFixture *)places->pdata[i])->config;
        for (const VfSideConfig *side = config->sides;
             config != last && side < config->sides + VF_SIDE_COUNT; side++)
            if (side->build.len && (!side->snapshot || session->builds_all) &&
                !build(config, side, done, error))
                return false;
        last = config;
    }
    return true;
}
