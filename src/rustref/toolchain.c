#include "verdictfs/rustref/toolchain.h"

#include <stdio.h>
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

static const char *noted(VfArena *arena, VfList *inputs, const char *folder, const char *name)
{
    const char *path = vf_arena_printf(arena, "%s/%s", folder, name);
    vf_list_push(arena, inputs, path);
    return path;
}

static bool under_toolchain_file(VfArena *arena, VfList *inputs)
{
    g_autofree char *folder = getcwd(NULL, 0);
    for (char *end = folder ? strchr(folder, '\0') : NULL; end; end = strrchr(folder, '/')) {
        *end = '\0';
        if (access(noted(arena, inputs, folder, "rust-toolchain"), F_OK) == 0 ||
            access(noted(arena, inputs, folder, "rust-toolchain.toml"), F_OK) == 0)
            return true;
    }
    return !folder;
}

/* NULL unless the settings are as rustup writes them when no folder has an override. */
static const char *default_toolchain(VfArena *arena, const char *path)
{
    static const char key[] = "\ndefault_toolchain = \"";
    g_autoptr(GString) settings = vf_read_file(path, MAX_SETTINGS_SIZE, NULL);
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
static const char *plain_rustup_choice(VfArena *arena, VfList *inputs)
{
    const char *home = g_getenv("RUSTUP_HOME");
    if (!home && g_getenv("HOME"))
        home = vf_arena_printf(arena, "%s/.rustup", g_getenv("HOME"));
    if (!home || !g_path_is_absolute(home))
        return NULL;
    const char *settings = noted(arena, inputs, home, "settings.toml");
    const char *name = g_getenv("RUSTUP_TOOLCHAIN");
    if (!name || !*name)
        name = under_toolchain_file(arena, inputs) ? NULL : default_toolchain(arena, settings);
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
    const char *rustc = plain_rustup_choice(arena, inputs);
    return rustc ? rustc : ask_proxy(arena, program, error);
}

/* rustc proper is a small launcher that names the compiler's library, and so its build, by a hash.
 */
const char *rr_toolchain_identity(VfArena *arena, const char *rustc, VfList *inputs)
{
    static const char prefix[] = "librustc_driver-";
    vf_list_push(arena, inputs, rustc);
    g_autoptr(GString) launcher = vf_read_file(rustc, MAX_LAUNCHER_SIZE, NULL);
    const char *library = launcher && g_str_has_prefix(launcher->str, "\177ELF")
                              ? memmem(launcher->str, launcher->len, prefix, strlen(prefix))
                              : NULL;
    if (!library)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(rustc);
    noted(arena, inputs, vf_arena_printf(arena, "%s/../lib", folder), library);
    VfHashText hash = vf_hash_text(vf_hash(launcher->str, launcher->len));
    return vf_arena_strdup(arena, hash.text);
}

void rr_toolchain_warn_if_untested(const char *version)
{
    static const char *const tested[] = {"1.85.", "1.90.", "1.95."};
    for (size_t i = 0; version && i < G_N_ELEMENTS(tested); i++)
        if (g_str_has_prefix(version, tested[i]) && !strchr(version, '-'))
            return;
    g_autofree char *shown = vf_text_visible(version ? version : "of an unknown version");
    fprintf(stderr, "%s: warning: rustc %s is untested; 1.85, 1.90 and 1.95 are known to work\n",
            g_get_prgname(), shown);
}
