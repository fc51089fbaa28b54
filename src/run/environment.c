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
    return value ? g_environ_setenv(environment, name, value, TRUE) : environment;
}

GStrv vf_side_environment(const VfRunner *runner, const VfSideConfig *side)
{
    GStrv environment = g_environ_setenv(NULL, "PATH", "/usr/local/bin:/usr/bin:/bin", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(PASSED_ON); i++)
        environment = pass_on(environment, PASSED_ON[i]);
    for (guint i = 0; i < side->env.len; i++) {
        g_auto(GStrv) halves = g_strsplit(side->env.at[i], "=", 2);
        environment = halves[1] ? g_environ_setenv(environment, halves[0], halves[1], TRUE)
                                : pass_on(environment, halves[0]);
    }
    if (!runner->folders.bin_joins_path)
        return environment;
    g_autofree char *path =
        g_strconcat(runner->folders.bin, ":", g_environ_getenv(environment, "PATH"), NULL);
    return g_environ_setenv(environment, "PATH", path, TRUE);
}

VfHash vf_portable_value(const VfRunner *runner, const char *value)
{
    VfHash hash = {0};
    g_auto(GStrv) pieces = g_strsplit(value, ":", -1);
    for (char **piece = pieces; *piece; piece++) {
        bool is_bin = runner->folders.bin_joins_path && g_str_equal(*piece, runner->folders.bin);
        const char *in_home =
            runner->folders.home ? vf_path_below(*piece, runner->folders.home) : NULL;
        vf_hash_add_string(&hash, is_bin ? "bin" : in_home ? "home" : "");
        vf_hash_add_string(&hash, is_bin ? "" : in_home ? in_home : *piece);
    }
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
