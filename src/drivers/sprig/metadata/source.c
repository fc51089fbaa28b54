/* Finds the library's source. Every run does this, so it only looks at a few paths. */
#include "metadata/snapshot.h"
#include "verdictfs/rustref/toolchain.h"

#include <stdlib.h>
#include <sys/stat.h>

static const struct {
    const char *folder;
    bool is_html;
} places[] = {
    {"lib/rustlib/src/rust/library", false},
    {"share/doc/rust/html/src", true},
};

/* False if there is no such file. */
static bool add_file(VfHash *identity, VfList *inputs, VfArena *arena, const char *path)
{
    struct stat status;
    vf_list_push(arena, inputs, path);
    if (stat(path, &status) != 0)
        return false;
    gint64 facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    vf_hash_add_string(identity, path);
    vf_hash_add(identity, facts, sizeof facts);
    return true;
}

/* Only a wrapper, which has no sysroot around it, has to be asked. */
static const char *sysroot_of(VfArena *arena, const char *rustc)
{
    g_autofree char *real = realpath(rustc, NULL);
    g_autofree char *around = g_canonicalize_filename("../..", real ? real : rustc);
    if (g_file_test(vf_arena_printf(arena, "%s/lib/rustlib", around), G_FILE_TEST_IS_DIR))
        return vf_arena_strdup(arena, around);
    const char *argv[] = {rustc, "--print", "sysroot", NULL};
    g_autoptr(VfOutput) output = vf_process_run(&(VfCommand){.argv = argv}, NULL);
    return vf_arena_strdup(
        arena, output && vf_output_succeeded(output) ? g_strchomp(output->out->str) : around);
}

static bool try_folder(VfArena *arena, Source *source, VfList *inputs, const char *folder,
                       bool is_html)
{
    source->folder = folder;
    source->is_html = is_html;
    return add_file(
        &source->identity, inputs, arena,
        vf_arena_printf(arena, "%s/core/%s", folder, is_html ? "lib.rs.html" : "src/lib.rs"));
}

bool source_find(VfArena *arena, Source *source, VfList *inputs, GError **error)
{
    g_autoptr(GError) no_rustc = NULL;
    source->rustc = rr_toolchain_find(arena, "rustc", inputs, &no_rustc);
    if (!source->rustc) {
        vf_fail(error, "sprig learns the standard library from a Rust toolchain, and finds no "
                       "working rustc in PATH; install Rust with its rust-src");
        return false;
    }
    const char *sysroot = sysroot_of(arena, source->rustc);
    add_file(&source->identity, inputs, arena, source->rustc);
    add_file(&source->identity, inputs, arena, vf_arena_printf(arena, "%s/bin/rustc", sysroot));

    const char *given = g_getenv("RUST_SRC_PATH");
    if (given && *given) {
        g_autofree char *folder = g_canonicalize_filename(given, NULL);
        if (try_folder(arena, source, inputs, vf_arena_strdup(arena, folder), false))
            return true;
        vf_fail(error,
                "RUST_SRC_PATH: %s has no core/src/lib.rs; name the `library` folder of rust-src",
                given);
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (try_folder(arena, source, inputs,
                       vf_arena_printf(arena, "%s/%s", sysroot, places[i].folder),
                       places[i].is_html))
            return true;
    vf_fail(error,
            "sprig needs the standard library's source: run `rustup component add rust-src`, or "
            "install the package rust-src (rust-web-src for Debian's rustc-web)");
    return false;
}
