#include "toolchain.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_SETTINGS_SIZE = 1 << 20,
    MAX_LAUNCHER_SIZE = 32 << 20
};

/* rustup installs its proxies as links, hard or symbolic, to the `rustup` beside them. */
static bool is_rustup_proxy(VfArena *arena, const char *program)
{
    g_autofree char *link = g_file_read_link(program, NULL);
    if (link && (g_str_equal(link, "rustup") || g_str_has_suffix(link, "/rustup")))
        return true;
    g_autofree char *folder = g_path_get_dirname(program);
    struct stat own, rustup;
    return stat(program, &own) == 0 &&
           stat(vf_arena_printf(arena, "%s/rustup", folder), &rustup) == 0 &&
           own.st_dev == rustup.st_dev && own.st_ino == rustup.st_ino;
}

static bool under_toolchain_file(VfArena *arena)
{
    g_autofree char *folder = getcwd(NULL, 0);
    for (char *end = folder ? strchr(folder, '\0') : NULL; end; end = strrchr(folder, '/')) {
        *end = '\0';
        if (access(vf_arena_printf(arena, "%s/rust-toolchain", folder), F_OK) == 0 ||
            access(vf_arena_printf(arena, "%s/rust-toolchain.toml", folder), F_OK) == 0)
            return true;
    }
    return !folder;
}

/* NULL unless the settings are as rustup writes them when no folder has an override. */
static const char *default_toolchain(VfArena *arena, const char *rustup_home)
{
    static const char key[] = "\ndefault_toolchain = \"";
    g_autoptr(GString) settings = vf_read_file(
        vf_arena_printf(arena, "%s/settings.toml", rustup_home), MAX_SETTINGS_SIZE, NULL);
    if (!settings)
        return NULL;
    const char *text = g_strchomp(g_string_prepend_c(settings, '\n')->str);
    const char *name = strstr(text, key);
    if (!name || !g_str_has_suffix(text, "\n[overrides]"))
        return NULL;
    name += strlen(key);
    return vf_arena_strndup(arena, name, strcspn(name, "\"\n"));
}

/* rustup's choice where that is plain: a toolchain named in full by the environment, or the default
 * with nothing to override it. */
static const char *plain_rustup_choice(VfArena *arena)
{
    const char *home = g_getenv("RUSTUP_HOME");
    if (!home && g_getenv("HOME"))
        home = vf_arena_printf(arena, "%s/.rustup", g_getenv("HOME"));
    if (!home || !g_path_is_absolute(home))
        return NULL;
    const char *name = g_getenv("RUSTUP_TOOLCHAIN");
    if (!name || !*name)
        name = under_toolchain_file(arena) ? NULL : default_toolchain(arena, home);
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
    const char *rustc = vf_arena_printf(arena, "%s/bin/rustc", g_strchomp(output->out->str));
    return access(rustc, X_OK) == 0 ? rustc : vf_arena_strdup(arena, proxy);
}

const char *toolchain_find(VfArena *arena, const char *name, GError **error)
{
    g_autofree char *found = g_find_program_in_path(name);
    if (!found) {
        vf_fail(error, "%s: no such program; install Rust, or name a compiler with --rustc", name);
        return NULL;
    }
    g_autofree char *program = g_canonicalize_filename(found, NULL);
    if (!is_rustup_proxy(arena, program))
        return vf_arena_strdup(arena, program);
    const char *rustc = plain_rustup_choice(arena);
    return rustc ? rustc : ask_proxy(arena, program, error);
}

/* rustc proper is a small launcher that names the compiler's library, and so its build, by a hash.
 */
const char *toolchain_identity(VfArena *arena, const char *rustc)
{
    static const char library[] = "librustc_driver-";
    g_autoptr(GString) launcher = vf_read_file(rustc, MAX_LAUNCHER_SIZE, NULL);
    if (!launcher || !g_str_has_prefix(launcher->str, "\177ELF") ||
        !memmem(launcher->str, launcher->len, library, strlen(library)))
        return NULL;
    VfHashText hash = vf_hash_text(vf_hash(launcher->str, launcher->len));
    return vf_arena_strdup(arena, hash.text);
}
