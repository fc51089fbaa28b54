/* Runs cargo offline, and so that it writes only in the memo. */
#include "internal.h"

#include <string.h>
#include <unistd.h>

enum {
    MAX_FAILURE_LENGTH = 1000,
};

void cargo_set_variable(Cargo *cargo, const char *name, const char *value)
{
    cargo->environment = g_environ_setenv(cargo->environment, name, value, TRUE);
}

/* The one that came with rustc, else the one in PATH. */
static const char *find_cargo(VfArena *arena, const char *rustc)
{
    g_autofree char *folder = g_path_get_dirname(rustc);
    const char *beside_rustc = vf_arena_printf(arena, "%s/cargo", folder);
    if (access(beside_rustc, X_OK) == 0)
        return beside_rustc;

    g_autofree char *found = g_find_program_in_path("cargo");
    if (!found)
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(found, NULL);
    return vf_arena_strdup(arena, absolute);
}

bool cargo_init(Cargo *cargo)
{
    cargo->program = find_cargo(cargo->arena, cargo->request->rustc);
    if (!cargo->program)
        return false;
    vf_list_push(cargo->arena, cargo->inputs, cargo->program);

    cargo->environment = g_get_environ();
    cargo_set_variable(cargo, "RUSTC", cargo->request->rustc);
    cargo_set_variable(cargo, "RUSTC_WRAPPER", "");
    cargo_set_variable(cargo, "RUSTC_WORKSPACE_WRAPPER", "");
    cargo_set_variable(cargo, "RUSTC_ICE", "0");
    cargo_set_variable(cargo, "CARGO_INCREMENTAL", "0");
    cargo_set_variable(cargo, "CARGO_TERM_COLOR", "never");
    cargo_set_variable(cargo, "CARGO_CACHE_AUTO_CLEAN_FREQUENCY", "never");
    return true;
}

void cargo_clear(Cargo *cargo)
{
    g_clear_pointer(&cargo->environment, g_strfreev);
}

static const char *in_build_folder(const Cargo *cargo, const char *name)
{
    return vf_arena_printf(cargo->arena, "%s/%s", cargo->build_folder, name);
}

static const char *users_cargo_home(VfArena *arena)
{
    const char *configured = g_getenv("CARGO_HOME");
    if (!configured || !*configured)
        return vf_arena_printf(arena, "%s/.cargo", g_get_home_dir());

    g_autofree char *absolute = g_canonicalize_filename(configured, NULL);
    return vf_arena_strdup(arena, absolute);
}

/* Cargo reads `.cargo/config.toml` in each folder above the package by itself. */
static bool is_found_from_package(const Cargo *cargo, const char *home)
{
    g_autofree char *parent = g_path_get_dirname(home);
    return g_str_has_suffix(home, "/.cargo") && vf_path_below(cargo->package_folder, parent);
}

/* An included file's relative paths keep their meaning, which a linked file's would not. */
static bool include_users_config(const Cargo *cargo, const char *users_home, GError **error)
{
    static const char *const names[] = {"config", "config.toml"};

    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names) && text->len == 0; i++) {
        const char *path = vf_arena_printf(cargo->arena, "%s/%s", users_home, names[i]);
        vf_list_push(cargo->arena, cargo->inputs, path);
        if (access(path, F_OK) != 0 || is_found_from_package(cargo, users_home))
            continue;

        g_string_append(text, "include = [");
        vf_json_quote(text, path, strlen(path));
        g_string_append(text, "]\n");
    }
    return vf_replace_file(in_build_folder(cargo, "home/config.toml"), text->str, text->len, error);
}

/* Each run of cargo updates a database in its home, and verdictfs stores no run that changes its
 * own input. So cargo gets a home in the memo, with links to what the user's has downloaded. */
static bool prepare_home(Cargo *cargo, GError **error)
{
    static const char *const downloads[] = {"registry/index", "registry/cache", "git/db"};

    const char *users_home = users_cargo_home(cargo->arena);
    const char *home = in_build_folder(cargo, "home");
    cargo_set_variable(cargo, "CARGO_HOME", home);

    for (size_t i = 0; i < G_N_ELEMENTS(downloads); i++) {
        g_autofree char *original = vf_path_join(users_home, downloads[i]);
        g_autofree char *link = vf_path_join(home, downloads[i]);
        g_autofree char *folder = g_path_get_dirname(link);
        g_mkdir_with_parents(folder, 0777);

        bool was_link = unlink(link) == 0;
        if (!was_link)
            vf_remove_tree(link);
        if (access(original, F_OK) == 0 && symlink(original, link) != 0)
            return vf_fail_errno(error, "%s", link);
    }
    return include_users_config(cargo, users_home, error);
}

/* Cargo may update its lock file, so it gets a copy. No earlier run's choices are kept. */
static bool copy_lock_file(const Cargo *cargo, GError **error)
{
    const char *original = vf_arena_printf(cargo->arena, "%s/Cargo.lock", cargo->workspace_folder);
    const char *copy = in_build_folder(cargo, "Cargo.lock");
    vf_list_push(cargo->arena, cargo->inputs, original);

    if (access(original, F_OK) != 0) {
        unlink(copy);
        return true;
    }

    g_autoptr(GString) text = vf_read_file(original, MAX_CARGO_FILE_SIZE, error);
    return text && vf_replace_file(copy, text->str, text->len, error);
}

bool cargo_prepare_build_folder(Cargo *cargo, GError **error)
{
    cargo_set_variable(cargo, "CARGO_TARGET_DIR", in_build_folder(cargo, "target"));
    cargo_set_variable(cargo, "CARGO_BUILD_BUILD_DIR", in_build_folder(cargo, "target"));
    cargo_set_variable(cargo, "CARGO_RESOLVER_LOCKFILE_PATH", in_build_folder(cargo, "Cargo.lock"));
    /* A lock file in another place, and the unit graph, are unstable features of cargo. */
    cargo_set_variable(cargo, "RUSTC_BOOTSTRAP", "1");

    return prepare_home(cargo, error) && copy_lock_file(cargo, error);
}

static void add_words(GPtrArray *argv, const char *const *words)
{
    for (const char *const *word = words; *word; word++)
        g_ptr_array_add(argv, (void *)*word);
}

static VfOutput *run(const Cargo *cargo, const char *const *argv, GError **error)
{
    VfCommand command = {
        .argv = argv,
        .envp = (const char *const *)cargo->environment,
        .cwd = cargo->package_folder,
    };
    return vf_process_run(&command, error);
}

VfOutput *cargo_run_metadata(Cargo *cargo, GError **error)
{
    const char *const argv[] = {cargo->program, "metadata",           "--offline",
                                "--no-deps",    "--format-version=1", NULL};
    return run(cargo, argv, error);
}

static void add_feature_flags(const Cargo *cargo, GPtrArray *argv)
{
    const RrFeatures *features = &cargo->request->features;
    for (guint i = 0; i < features->names.len; i++) {
        const char *names = features->names.at[i];
        g_ptr_array_add(argv, vf_arena_printf(cargo->arena, "--features=%s", names));
    }
    if (features->no_default)
        g_ptr_array_add(argv, "--no-default-features");
    if (features->all)
        g_ptr_array_add(argv, "--all-features");
}

static VfOutput *run_check_once(const Cargo *cargo, const char *const *words, GError **error)
{
    /* The two settings keep our RUSTC_BOOTSTRAP from rustc and from build scripts. */
    static const char *const check[] = {"rustc",
                                        "--profile=check",
                                        "--offline",
                                        "--quiet",
                                        "-Zunstable-options",
                                        "-Zconfig-include",
                                        "--config=env.RUSTC_BOOTSTRAP.value='0'",
                                        "--config=env.RUSTC_BOOTSTRAP.force=true",
                                        NULL};
    VfArena *arena = cargo->arena;

    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, (void *)cargo->program);
    add_words(argv, check);
    g_ptr_array_add(argv, (void *)cargo->target_flag);
    add_feature_flags(cargo, argv);

    const char *lock_file_flag = "-Zlockfile-path";
    if (cargo->has_old_lock_file_flag)
        lock_file_flag =
            vf_arena_printf(arena, "--lockfile-path=%s", in_build_folder(cargo, "Cargo.lock"));
    g_ptr_array_add(argv, (void *)lock_file_flag);

    add_words(argv, words);
    g_ptr_array_add(argv, NULL);
    return run(cargo, (const char *const *)argv->pdata, error);
}

VfOutput *cargo_run_check(Cargo *cargo, const char *const *words, GError **error)
{
    VfOutput *output = run_check_once(cargo, words, error);
    if (!output || !strstr(output->err->str, "unknown `-Z` flag specified: lockfile-path"))
        return output;

    vf_output_free(output);
    cargo->has_old_lock_file_flag = true;
    return run_check_once(cargo, words, error);
}

const char *cargo_failure(VfArena *arena, const VfOutput *output)
{
    const char *text = output->err->str;
    const char *first_error = strstr(text, "\nerror");
    if (first_error && !g_str_has_prefix(text, "error"))
        text = first_error;

    g_autoptr(GString) line = g_string_new(NULL);
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    for (char **word = words; *word && line->len < MAX_FAILURE_LENGTH; word++) {
        if (**word)
            g_string_append_printf(line, "%s ", *word);
    }
    if (line->len > 0)
        return vf_arena_strndup(arena, line->str, line->len - 1);

    g_autofree char *ending = vf_output_describe(output);
    return vf_arena_printf(arena, "cargo %s", ending);
}
