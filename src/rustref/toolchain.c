/* Finds the real rustc behind a name, and tells one build of it from another. */
#include "verdictfs/rustref/toolchain.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_SETTINGS_SIZE = 1 << 20,
    MAX_LAUNCHER_SIZE = 32 << 20,
};

static bool is_same_file(const char *path_a, const char *path_b)
{
    struct stat a, b;
    if (stat(path_a, &a) != 0 || stat(path_b, &b) != 0)
        return false;
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* rustup installs its proxies as links, hard or symbolic, to the `rustup` beside them. */
static bool is_rustup_proxy(VfArena *arena, const char *program)
{
    g_autofree char *link = g_file_read_link(program, NULL);
    if (link && (g_str_equal(link, "rustup") || g_str_has_suffix(link, "/rustup")))
        return true;

    g_autofree char *folder = g_path_get_dirname(program);
    return is_same_file(program, vf_arena_printf(arena, "%s/rustup", folder));
}

/* Returns the path that it has added. */
static const char *add_input(VfArena *arena, VfList *inputs, const char *folder, const char *name)
{
    const char *path = vf_arena_printf(arena, "%s/%s", folder, name);
    vf_list_push(arena, inputs, path);
    return path;
}

/* Whether a toolchain file in the current folder, or in one above it, may override the default. */
static bool may_have_toolchain_file(VfArena *arena, VfList *inputs)
{
    static const char *const names[] = {"rust-toolchain", "rust-toolchain.toml"};

    g_autofree char *folder = getcwd(NULL, 0);
    if (!folder)
        return true;

    for (char *end = folder + strlen(folder); end; end = strrchr(folder, '/')) {
        *end = '\0';
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const char *path = add_input(arena, inputs, folder, names[i]);
            if (access(path, F_OK) == 0)
                return true;
        }
    }
    return false;
}

/* The default toolchain in rustup's settings.toml. NULL unless the file ends with an empty table of
 * overrides, as rustup writes it when no folder has one. */
static const char *read_default_toolchain(VfArena *arena, const char *path)
{
    static const char key[] = "\ndefault_toolchain = \"";

    g_autoptr(GString) settings = vf_read_file(path, MAX_SETTINGS_SIZE, NULL);
    if (!settings)
        return NULL;

    /* Now the first line starts with a newline too. */
    g_string_prepend_c(settings, '\n');
    const char *text = g_strchomp(settings->str);
    const char *line = strstr(text, key);
    if (!line || !g_str_has_suffix(text, "\n[overrides]"))
        return NULL;

    const char *name = line + strlen(key);
    return vf_arena_strndup(arena, name, strcspn(name, "\"\n"));
}

static const char *rustup_home(VfArena *arena)
{
    const char *configured = g_getenv("RUSTUP_HOME");
    if (configured)
        return configured;

    const char *home = g_getenv("HOME");
    return home ? vf_arena_printf(arena, "%s/.rustup", home) : NULL;
}

static const char *choose_toolchain(VfArena *arena, VfList *inputs, const char *settings_path)
{
    const char *name = g_getenv("RUSTUP_TOOLCHAIN");
    if (name && *name)
        return name;
    if (may_have_toolchain_file(arena, inputs))
        return NULL;
    return read_default_toolchain(arena, settings_path);
}

/* The rustc that rustup would run, in the two cases that we can decide without running it: the
 * environment names a toolchain in full, or nothing overrides the default. Otherwise NULL. */
static const char *predict_rustup_choice(VfArena *arena, VfList *inputs)
{
    const char *home = rustup_home(arena);
    if (!home || !g_path_is_absolute(home))
        return NULL;

    const char *settings_path = add_input(arena, inputs, home, "settings.toml");
    const char *name = choose_toolchain(arena, inputs, settings_path);
    if (!name || !*name || strchr(name, '/'))
        return NULL;

    const char *rustc = vf_arena_printf(arena, "%s/toolchains/%s/bin/rustc", home, name);
    return access(rustc, X_OK) == 0 ? rustc : NULL;
}

static const char *ask_proxy(VfArena *arena, const char *proxy, GError **error)
{
    const char *argv[] = {proxy, "--print", "sysroot", NULL};
    g_autoptr(VfOutput) output = vf_process_run(&(VfCommand){.argv = argv}, error);
    if (!output)
        return NULL;
    if (!vf_output_succeeded(output)) {
        vf_fail(error, "%s has no toolchain to run: %s", proxy, g_strchomp(output->err->str));
        return NULL;
    }

    const char *sysroot = g_strchomp(output->out->str);
    const char *rustc = vf_arena_printf(arena, "%s/bin/rustc", sysroot);
    return access(rustc, X_OK) == 0 ? rustc : vf_arena_strdup(arena, proxy);
}

const char *rr_toolchain_find(VfArena *arena, const char *name, VfList *inputs, GError **error)
{
    g_autofree char *found = g_find_program_in_path(name);
    if (!found) {
        vf_fail(error, "%s: no such program; install Rust, or name a compiler with --rustc", name);
        return NULL;
    }

    g_autofree char *program = g_canonicalize_filename(found, NULL);
    if (!is_rustup_proxy(arena, program))
        return vf_arena_strdup(arena, program);

    vf_list_push(arena, inputs, vf_arena_strdup(arena, program));
    const char *rustc = predict_rustup_choice(arena, inputs);
    return rustc ? rustc : ask_proxy(arena, program, error);
}

/* The real rustc is a small launcher for the library `librustc_driver-HASH.so`, whose name it
 * holds. That name differs for each build, and so does the launcher. */
const char *rr_toolchain_identity(VfArena *arena, const char *rustc, VfList *inputs)
{
    static const char prefix[] = "librustc_driver-";

    vf_list_push(arena, inputs, rustc);
    g_autoptr(GString) launcher = vf_read_file(rustc, MAX_LAUNCHER_SIZE, NULL);
    if (!launcher || !g_str_has_prefix(launcher->str, "\177ELF"))
        return NULL;

    const char *library = memmem(launcher->str, launcher->len, prefix, strlen(prefix));
    if (!library)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(rustc);
    add_input(arena, inputs, vf_arena_printf(arena, "%s/../lib", folder), library);

    VfHashText hash = vf_hash_text(vf_hash(launcher->str, launcher->len));
    return vf_arena_strdup(arena, hash.text);
}

bool rr_toolchain_is_nightly(const char *version)
{
    if (!version)
        return false;
    return g_str_has_suffix(version, "-nightly") || g_str_has_suffix(version, "-dev");
}

bool rr_toolchain_is_tested(const char *version)
{
    static const char *const tested[] = {"1.85.", "1.90.", "1.95.", "1.96."};

    bool is_release = version && !strchr(version, '-');
    if (!is_release)
        return false;

    for (size_t i = 0; i < G_N_ELEMENTS(tested); i++)
        if (g_str_has_prefix(version, tested[i]))
            return true;
    return false;
}

void rr_toolchain_warn_untested(const char *version)
{
    g_autofree char *shown = vf_text_visible(version ? version : "of an unknown version");
    fprintf(stderr,
            "%s: warning: rustc %s is untested; 1.85, 1.90, 1.95 and 1.96 are known to work\n",
            g_get_prgname(), shown);
}
