#include "metadata/standard.h"

#include "metadata/pages.h"
#include "metadata/snapshot.h"

#include <sys/utsname.h>

/* The flags are those that the crates are built with. All that they name is in the sysroot. */
static const struct {
    const char *name;
    const char *flags;
    bool is_optional;
} STANDARD_CRATES[] = {
    {.name = "core", .flags = ""},
    {.name = "alloc", .flags = ""},
    {.name = "std_detect", .flags = "--extern=libc --extern=cfg_if", .is_optional = true},
    {.name = "std",
     .flags = "--cfg=backtrace_in_libstd --extern=alloc --extern=libc --extern=hashbrown "
              "--extern=std_detect --extern=rustc_demangle --extern=unwind --extern=cfg_if "
              "--extern=addr2line --extern=object --extern=miniz_oxide"},
    {.name = "proc_macro", .flags = "--extern=rustc_literal_escaper", .is_optional = true},
};

/* The pages come without a manifest, but a crate's root imports its own edition's prelude. */
static int edition_of(const char *library)
{
    g_autofree char *path = g_build_filename(library, "core/src/lib.rs", NULL);
    g_autoptr(GString) root = vf_read_file(path, MAX_FILE_BYTES, NULL);
    if (root && strstr(root->str, "use prelude::rust_2024::*"))
        return 2024;
    return 2021;
}

static VfList describe_crates(Session *session, const char *library, const char *scratch)
{
    VfArena *arena = session->arena;
    struct utsname machine;
    uname(&machine);

    VfList environment = {0};
    vf_list_push(arena, &environment, vf_arena_printf(arena, "STD_ENV_ARCH=%s", machine.machine));

    VfList crates = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(STANDARD_CRATES); i++) {
        const char *name = STANDARD_CRATES[i].name;
        RrCrate *crate = VF_NEW(arena, RrCrate);
        *crate = (RrCrate){
            .name = name,
            .root_file = vf_arena_printf(arena, "%s/%s/src/lib.rs", library, name),
            .folder = scratch,
            .edition = session->edition,
            .environment = environment,
        };
        if (STANDARD_CRATES[i].is_optional && !g_file_test(crate->root_file, G_FILE_TEST_EXISTS))
            continue;

        g_auto(GStrv) flags = g_strsplit(STANDARD_CRATES[i].flags, " ", -1);
        for (char **flag = flags; *flag; flag++)
            vf_list_push(arena, &crate->flags, vf_arena_strdup(arena, *flag));
        vf_list_push(arena, &crates, crate);
    }
    return crates;
}

static GBytes *make_standard_snapshot(void *data, GError **error)
{
    const Toolchain *toolchain = data;
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("sprig", error);
    if (!scratch)
        return NULL;

    const char *library = toolchain->source_folder;
    if (toolchain->source_is_html) {
        if (!pages_to_source(toolchain->source_folder, scratch, error))
            return NULL;
        library = scratch;
    }

    g_autoptr(Session) session = session_new(edition_of(library));
    SnapshotRequest request = {
        .toolchain = toolchain,
        .crates = describe_crates(session, library, scratch),
        .header = {.edition = session->edition},
    };
    return snapshot_make(session, &request, error);
}

bool load_standard_library(Session *session, const Toolchain *toolchain, bool renew, GError **error)
{
    const char *file_name = snapshot_file_name(session->arena, toolchain->identity);
    Store *store = snapshot_open(file_name, /*stamp=*/0, renew, make_standard_snapshot,
                                 (void *)toolchain, error);
    if (!store)
        return false;

    library_create(session);
    library_add(session->library, store);
    return true;
}
