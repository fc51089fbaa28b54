#include "library/dependency.h"

#include "library/snapshot.h"

typedef struct {
    Session *session;
    const Snapshot *standard;
    RrOptions *options;
    const char *folder, *scratch, *revision;
    GHashTable *started; /* files, so that each is read once and a cycle ends */
    GPtrArray *made;     /* of GBytes, each after those that it depends on */
} Builder;

static const char *add_all(Builder *b, Session *user, const RrBuild *build, VfList *arguments);

/* As rustc names a crate that doesn't name itself. */
static const char *crate_name(VfArena *arena, const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    return g_strdelimit(vf_arena_strndup(arena, name, strcspn(name, ".")), "-", '_');
}

static const char *metadata_of(const Builder *b, const char *file)
{
    VfArena *arena = b->session->arena;
    return vf_arena_printf(arena, "%s/lib%s.rmeta", b->scratch, crate_name(arena, file));
}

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

static const char *make(Builder *b, const char *file, const char *path, const RrBuild *build)
{
    g_autoptr(Session) session =
        session_new(build->edition ? build->edition : b->options->default_edition);
    CrateSource crate = {crate_name(session->arena, file), path};
    const char *problem = add_all(b, session, build, &crate.arguments);
    if (problem)
        return problem;
    vf_list_push(session->arena, &crate.arguments, "-Lall=.");
    EACH (char, name, build->cfg_names)
        vf_list_push(session->arena, &crate.arguments,
                     vf_arena_printf(session->arena, "--cfg=%s", name));
    if (!check_with_rustc(b, session, &crate))
        return vf_arena_printf(b->session->arena, "%s doesn't compile as a library of that name",
                               file);

    g_autoptr(GError) error = NULL;
    GBytes *bytes = NULL;
    if (library_open(session, b->standard, false, &error)) {
        library_add(session->library, b->made);
        bytes = snapshot_of_crates(session, &b->standard->source, b->scratch, &crate, 1, &error);
    }
    if (!bytes)
        return vf_arena_printf(b->session->arena, "%s can't be read as a library", file);
    g_ptr_array_add(b->made, bytes);
    return NULL;
}

static const char *add_one(Builder *b, const char *file)
{
    VfArena *arena = b->session->arena;
    if (!g_hash_table_add(b->started, (void *)file))
        return NULL;
    const char *given = vf_arena_printf(arena, "%s/%s", b->folder, file);
    vf_list_push(arena, &b->options->inputs, given);
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    g_autoptr(GString) source = vf_read_file(path, RR_MAX_SOURCE_SIZE, NULL);
    if (!source)
        return vf_arena_printf(arena, "%s can't be read", file);
    vf_text_clean(source);
    const RrBuild *build =
        rr_build_read(arena, source->str, b->revision, rr_options_mode(b->options));
    return build->skip ? build->skip : make(b, file, path, build);
}

static const char *add_all(Builder *b, Session *user, const RrBuild *build, VfList *arguments)
{
    VfArena *arena = b->session->arena;
    if (build->flags.len || build->environment.len)
        return vf_arena_printf(arena, "//@ %s", build->needs_more);
    EACH (RrAuxiliary, auxiliary, build->auxiliaries) {
        if (auxiliary->is_proc_macro)
            return vf_arena_printf(arena, "//@ %s", auxiliary->directive);
        const char *problem = add_one(b, auxiliary->file);
        if (problem)
            return vf_arena_printf(arena, "//@ %s: %s", auxiliary->directive, problem);
        if (!auxiliary->extern_name)
            continue;
        ExternName *name = VF_NEW(user->arena, ExternName);
        *name = (ExternName){intern(user, auxiliary->extern_name),
                             intern(user, crate_name(arena, auxiliary->file))};
        vf_list_push(user->arena, &user->extern_names, name);
        vf_list_push(
            user->arena, arguments,
            vf_arena_printf(arena, "--extern=%s=%s", name->name, metadata_of(b, auxiliary->file)));
    }
    return NULL;
}

const char *library_add_dependencies(Session *session, const Snapshot *standard, RrOptions *options,
                                     const RrBuild *build)
{
    if (!build->needs_more)
        return NULL;
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("sprig", NULL);
    if (!scratch)
        return "auxiliary crate, with no temporary folder to read it in";
    g_autofree char *folder = g_path_get_dirname(options->entry);
    g_autoptr(GHashTable) started = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Builder b = {session, standard, options, folder, scratch, build->revision, started, made};
    const char *problem = add_all(&b, session, build, &(VfList){0});
    library_add(session->library, made);
    return problem;
}
