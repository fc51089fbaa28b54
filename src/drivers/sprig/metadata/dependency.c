#include "metadata/dependency.h"

#include "metadata/configure.h"
#include "metadata/snapshot.h"

typedef struct {
    Session *session;
    const Snapshot *standard;
    const char *folder, *scratch;
    GHashTable *started; /* crates, so that each is read once and a cycle ends */
    GPtrArray *made;     /* of GBytes, each after those that it depends on */
} Builder;

static const char *add_all(Builder *b, Session *user, const RrCrate *crate, VfList *arguments);

/* Whether rustc accepts the crate. Crates that depend on it need the metadata to be expanded. */
static bool check_with_rustc(const Builder *b, const Session *session, const CrateSource *crate)
{
    VfList argv = rustc_command(session, &b->standard->source, crate);
    vf_list_push(session->arena, &argv, "--emit=metadata");
    vf_list_push(session->arena, &argv, NULL);
    g_autoptr(VfOutput) output =
        vf_process_run(&(VfCommand){(const char *const *)argv.at, .cwd = b->scratch}, NULL);
    return output && vf_output_succeeded(output);
}

static const char *make(Builder *b, const RrCrate *crate)
{
    const char *file = crate->root_file;
    g_autofree char *given = g_build_filename(b->folder, file, NULL);
    g_autofree char *path = g_canonicalize_filename(given, NULL);

    g_autoptr(Session) session = session_new(crate->edition);
    CrateSource source = {crate->name, path};
    const char *problem = add_all(b, session, crate, &source.arguments);
    if (problem)
        return problem;
    vf_list_push(session->arena, &source.arguments, "-Lall=.");
    EACH (char, name, crate->cfgs)
        vf_list_push(session->arena, &source.arguments,
                     vf_arena_printf(session->arena, "--cfg=%s", name));
    if (!check_with_rustc(b, session, &source))
        return vf_arena_printf(b->session->arena, "%s doesn't compile as a library of that name",
                               file);

    g_autoptr(GError) error = NULL;
    GBytes *bytes = NULL;
    if (library_open(session, b->standard, false, &error)) {
        library_add(session->library, b->made);
        bytes = snapshot_of_crates(session, &b->standard->source, b->scratch, &source, 1, &error);
        library_close(session->library);
    }
    if (!bytes)
        return vf_arena_printf(b->session->arena, "%s can't be read as a library", file);
    g_ptr_array_add(b->made, bytes);
    return NULL;
}

static const char *add_one(Builder *b, const RrCrate *crate)
{
    if (g_hash_table_contains(b->started, crate))
        return NULL;
    g_hash_table_add(b->started, (void *)crate);

    const char *obstacle = crate->skip;
    if (!obstacle)
        obstacle = configure_obstacle(b->session->arena, crate);
    return obstacle ? obstacle : make(b, crate);
}

static const char *add_all(Builder *b, Session *user, const RrCrate *crate, VfList *arguments)
{
    VfArena *arena = b->session->arena;
    EACH (RrDependency, dependency, crate->dependencies) {
        const RrCrate *used = dependency->crate;
        if (rr_crate_is_proc_macro(used))
            return vf_arena_printf(arena, "//@ %s", dependency->directive);

        const char *problem = add_one(b, used);
        if (problem)
            return vf_arena_printf(arena, "//@ %s: %s", dependency->directive, problem);
        if (!dependency->extern_name)
            continue;

        ExternName *name = VF_NEW(user->arena, ExternName);
        *name = (ExternName){intern(user, dependency->extern_name), intern(user, used->name)};
        vf_list_push(user->arena, &user->extern_names, name);
        vf_list_push(user->arena, arguments,
                     vf_arena_printf(arena, "--extern=%s=%s/lib%s.rmeta", name->name, b->scratch,
                                     used->name));
    }
    return NULL;
}

const char *library_add_dependencies(Session *session, const Snapshot *standard, const char *entry,
                                     const RrCrate *root)
{
    if (root->dependencies.len == 0)
        return NULL;

    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("sprig", NULL);
    if (!scratch)
        return "auxiliary crate, with no temporary folder to read it in";

    g_autofree char *folder = g_path_get_dirname(entry);
    g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Builder b = {
        .session = session,
        .standard = standard,
        .folder = folder,
        .scratch = scratch,
        .started = started,
        .made = made,
    };
    const char *problem = add_all(&b, session, root, &(VfList){0});
    library_add(session->library, made);
    return problem;
}
