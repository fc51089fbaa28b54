/* What a side inherits: a short environment, and our resource limits. */
#include "runner.h"

#include <string.h>
#include <sys/resource.h>

enum {
    /* The usual limit depends on the machine's memory, and is far more than a side needs. */
    MAX_RELEVANT_PROCESSES = 4096
};

static const char *const PASSED_ON[] = {
    "PATH", "HOME", "LD_LIBRARY_PATH", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "CARGO_HOME",
};

static GStrv pass_on(GStrv environment, const char *name)
{
    const char *value = g_getenv(name);
    if (!value)
        return environment;
    return g_environ_setenv(environment, name, value, TRUE);
}

/* A word of the `env` key is NAME=VALUE, or the NAME of one of our own variables. */
static GStrv apply_env_word(GStrv environment, const char *word)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return pass_on(environment, word);

    g_autofree char *name = g_strndup(word, equals - word);
    return g_environ_setenv(environment, name, equals + 1, TRUE);
}

GStrv vf_side_environment(const VfRunner *runner, const VfSideConfig *side)
{
    GStrv environment = g_environ_setenv(NULL, "PATH", "/usr/local/bin:/usr/bin:/bin", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(PASSED_ON); i++)
        environment = pass_on(environment, PASSED_ON[i]);
    for (guint i = 0; i < side->env.len; i++)
        environment = apply_env_word(environment, side->env.at[i]);

    if (!runner->folders.bin_joins_path)
        return environment;
    const char *path = g_environ_getenv(environment, "PATH");
    g_autofree char *longer_path = g_strconcat(runner->folders.bin, ":", path, NULL);
    return g_environ_setenv(environment, "PATH", longer_path, TRUE);
}

static void add_portable_path(VfHash *hash, const VfFolders *folders, const char *path)
{
    const char *in_home = folders->home ? vf_path_below(path, folders->home) : NULL;
    const char *base = "";
    const char *rest = path;
    if (folders->bin_joins_path && g_str_equal(path, folders->bin)) {
        base = "bin";
        rest = "";
    } else if (in_home) {
        base = "home";
        rest = in_home;
    }

    vf_hash_add_string(hash, base);
    vf_hash_add_string(hash, rest);
}

VfHash vf_portable_value(const VfRunner *runner, const char *value)
{
    VfHash hash = {0};
    g_auto(GStrv) paths = g_strsplit(value, ":", -1);
    for (char **path = paths; *path; path++)
        add_portable_path(&hash, &runner->folders, *path);
    return hash;
}

static rlim_t soft_limit(int resource)
{
    struct rlimit limit = {0};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

VfHash vf_inherited_limits(const VfRunner *runner)
{
    const rlim_t limits[] = {
        soft_limit(RLIMIT_STACK),
        soft_limit(RLIMIT_AS),
        soft_limit(RLIMIT_DATA),
        soft_limit(RLIMIT_FSIZE),
        soft_limit(RLIMIT_CPU),
        soft_limit(RLIMIT_NOFILE),
        MIN(soft_limit(RLIMIT_NPROC), MAX_RELEVANT_PROCESSES),
        vf_disk_umask(runner->disk),
    };
    return vf_hash(limits, sizeof limits);
}
