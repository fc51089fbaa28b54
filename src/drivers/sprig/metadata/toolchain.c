/* Every run does this, so it only looks at a few paths. */
#include "metadata/toolchain.h"

#include "verdictfs/rustref/toolchain.h"

#include <stdlib.h>
#include <sys/stat.h>

/* In the sysroot, the best first. */
static const struct {
    const char *folder;
    bool is_html;
} SOURCE_PLACES[] = {
    {.folder = "lib/rustlib/src/rust/library", .is_html = false},
    {.folder = "share/doc/rust/html/src", .is_html = true},
};

typedef struct {
    VfArena *arena;
    Toolchain *toolchain;
    VfList *inputs;
} Search;

bool hash_file_status(VfHash *hash, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;

    gint64 facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    vf_hash_add_string(hash, path);
    vf_hash_add(hash, facts, sizeof facts);
    return true;
}

/* False if there is no such file. */
static bool depend_on(const Search *search, const char *path)
{
    vf_list_push(search->arena, search->inputs, path);
    return hash_file_status(&search->toolchain->identity, path);
}

/* Only a wrapper, which has no sysroot around it, has to be asked. */
static const char *find_sysroot(VfArena *arena, const char *rustc)
{
    g_autofree char *real = realpath(rustc, NULL);
    g_autofree char *around = g_canonicalize_filename("../..", real ? real : rustc);
    if (g_file_test(vf_arena_printf(arena, "%s/lib/rustlib", around), G_FILE_TEST_IS_DIR))
        return vf_arena_strdup(arena, around);

    const char *argv[] = {rustc, "--print", "sysroot", NULL};
    g_autoptr(VfOutput) output = vf_process_run(&(VfCommand){.argv = argv}, NULL);
    if (!output || !vf_output_succeeded(output))
        return vf_arena_strdup(arena, around);
    return vf_arena_strdup(arena, g_strchomp(output->out->str));
}

static bool try_source(const Search *search, const char *folder, bool is_html)
{
    search->toolchain->source_folder = folder;
    search->toolchain->source_is_html = is_html;

    const char *root_of_core = is_html ? "core/lib.rs.html" : "core/src/lib.rs";
    return depend_on(search, vf_arena_printf(search->arena, "%s/%s", folder, root_of_core));
}

static bool find_source(const Search *search, const char *sysroot, GError **error)
{
    const char *given = g_getenv("RUST_SRC_PATH");
    if (given && *given) {
        g_autofree char *folder = g_canonicalize_filename(given, NULL);
        if (try_source(search, vf_arena_strdup(search->arena, folder), /*is_html=*/false))
            return true;
        return vf_fail(
            error,
            "RUST_SRC_PATH: %s has no core/src/lib.rs; name the `library` folder of rust-src",
            given);
    }

    for (size_t i = 0; i < G_N_ELEMENTS(SOURCE_PLACES); i++) {
        const char *folder =
            vf_arena_printf(search->arena, "%s/%s", sysroot, SOURCE_PLACES[i].folder);
        if (try_source(search, folder, SOURCE_PLACES[i].is_html))
            return true;
    }
    return vf_fail(
        error, "sprig needs the standard library's source: run `rustup component add rust-src`, or "
               "install the package rust-src (rust-web-src for Debian's rustc-web)");
}

bool toolchain_find(VfArena *arena, Toolchain *toolchain, VfList *inputs, GError **error)
{
    g_autoptr(GError) no_rustc = NULL;
    *toolchain = (Toolchain){.rustc = rr_toolchain_find(arena, "rustc", inputs, &no_rustc)};
    if (!toolchain->rustc)
        return vf_fail(error, "sprig learns the standard library from a Rust toolchain, and finds "
                              "no working rustc in PATH; install Rust with its rust-src");

    Search search = {.arena = arena, .toolchain = toolchain, .inputs = inputs};
    const char *sysroot = find_sysroot(arena, toolchain->rustc);
    depend_on(&search, toolchain->rustc);
    depend_on(&search, vf_arena_printf(arena, "%s/bin/rustc", sysroot));
    return find_source(&search, sysroot, error);
}
