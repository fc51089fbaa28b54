#include "metadata/dependency.h"

#include "metadata/snapshot.h"
#include "metadata/standard.h"
#include "verdictfs/rustref/cargo.h"

/* In this file, a function that returns text returns NULL on success, and else the obstacle. */

typedef struct Loader Loader;

typedef struct {
    Loader *loader;
    RrCrate crate;         /* as rustc is to be run on it */
    VfList extern_names;   /* ExternName, not yet interned */
    const char *link_name; /* unlike the crate's name, no other has it */
    SnapshotHeader header;
    const char *file_name; /* in the memo; NULL for an auxiliary crate */
    GBytes *bytes;         /* an auxiliary crate's snapshot */
    VfList uses;           /* Unit: the crates that it names */
} Unit;

struct Loader {
    VfArena *arena;
    const Toolchain *toolchain;
    bool renew;
    const char *entry_folder;
    const char *scratch; /* for the .rmeta files of auxiliary crates; NULL if there are none */
    GHashTable *units;   /* by `metadata`, else `root_file`; so a cycle ends too */
    GPtrArray *finished; /* Unit, each after those that it depends on */
};

static const char *add_dependencies(Unit *user);

static guint64 first_bits(VfHash hash, int count)
{
    guint64 number = 0;
    memcpy(&number, hash.bytes, sizeof number);
    return number >> (64 - count);
}

static void add_extern_name(Session *session, const char *name, const char *link_name)
{
    ExternName *extern_name = VF_NEW(session->arena, ExternName);
    *extern_name = (ExternName){.name = intern(session, name), .crate = intern(session, link_name)};
    vf_list_push(session->arena, &session->extern_names, extern_name);
}

static GBytes *make_snapshot(void *data, GError **error);

static Store *open_snapshot(const Unit *unit, bool renew, GError **error)
{
    if (unit->bytes)
        return store_open(vf_memo_file_from_bytes(unit->bytes));
    return snapshot_open(unit->file_name, unit->header.stamp, renew, make_snapshot, (void *)unit,
                         error);
}

static void gather_used(const Unit *user, GHashTable *used)
{
    EACH (Unit, unit, user->uses) {
        bool is_new = g_hash_table_add(used, unit);
        if (is_new)
            gather_used(unit, used);
    }
}

/* A test's auxiliary crate may also use those that are named before it. */
static bool may_use(const Unit *user, const Unit *unit, GHashTable *used)
{
    if (g_hash_table_contains(used, unit))
        return true;
    return !user->crate.metadata && !unit->crate.metadata;
}

/* Gives the session all that `user` depends on, directly or not. */
static bool link_session(Session *session, const Unit *user, GError **error)
{
    EACH (ExternName, given, user->extern_names)
        add_extern_name(session, given->name, given->crate);

    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    gather_used(user, used);

    const GPtrArray *finished = user->loader->finished;
    for (guint i = 0; i < finished->len; i++) {
        const Unit *unit = finished->pdata[i];
        if (!may_use(user, unit, used))
            continue;

        Store *store = open_snapshot(unit, /*renew=*/false, error);
        if (!store)
            return false;
        library_add(session->library, store);

        /* In expanded text, a macro's `$crate` is spelled as the name of that crate. */
        if (session->makes_snapshot)
            add_extern_name(session, unit->crate.name, unit->link_name);
    }
    return true;
}

static GBytes *make_snapshot(void *data, GError **error)
{
    const Unit *unit = data;
    const Toolchain *toolchain = unit->loader->toolchain;
    g_autoptr(Session) session = session_new(unit->crate.edition);
    session->makes_snapshot = true;
    if (!load_standard_library(session, toolchain, /*renew=*/false, error))
        return NULL;

    SnapshotRequest request = {
        .toolchain = toolchain,
        .header = unit->header,
        .link_name = unit->link_name,
    };
    vf_list_push(session->arena, &request.crates, &unit->crate);

    GBytes *bytes = NULL;
    if (link_session(session, unit, error))
        bytes = snapshot_make(session, &request, error);

    /* What was made from a damaged snapshot must not be kept. */
    if (bytes && library_is_damaged(session->library)) {
        g_clear_pointer(&bytes, g_bytes_unref);
        vf_fail(error, "a snapshot in the memo is damaged; delete the files sprig-* there");
    }
    library_close(session->library);
    return bytes;
}

/* Cargo writes the crate's file anew whenever its sources, its flags or a dependency change. So the
 * file's time stands for them all. */
static const char *prepare_built_crate(Unit *unit)
{
    Loader *loader = unit->loader;
    VfHash identity = loader->toolchain->identity;
    vf_hash_add_string(&identity, unit->crate.metadata);
    unit->file_name = snapshot_file_name(loader->arena, identity);

    VfHash stamp = {0};
    if (!hash_file_status(&stamp, unit->crate.metadata))
        return "cargo has not built it";
    EACH (Unit, used, unit->uses)
        vf_hash_add(&stamp, &used->header.stamp, sizeof used->header.stamp);
    unit->header.stamp = first_bits(stamp, 64);

    g_autoptr(GError) error = NULL;
    Store *store = open_snapshot(unit, loader->renew, &error);
    if (!store)
        return vf_arena_strdup(loader->arena, error->message);
    store_close(store);
    return NULL;
}

static const char *prepare_auxiliary_crate(Unit *unit)
{
    Loader *loader = unit->loader;
    VfArena *arena = loader->arena;
    RrCrate *crate = &unit->crate;
    const char *file = crate->root_file;

    g_autofree char *path = g_canonicalize_filename(file, loader->entry_folder);
    crate->root_file = vf_arena_strdup(arena, path);
    crate->folder = loader->scratch;
    vf_list_push(arena, &crate->flags, "-Lall=.");
    EACH (ExternName, given, unit->extern_names) {
        const char *flag =
            vf_arena_printf(arena, "--extern=%s=lib%s.rmeta", given->name, given->crate);
        vf_list_push(arena, &crate->flags, flag);
    }

    if (!rustc_check(loader->toolchain, crate, loader->scratch))
        return vf_arena_printf(arena, "%s doesn't compile as a library of that name", file);

    g_autoptr(GError) error = NULL;
    unit->bytes = make_snapshot(unit, &error);
    if (!unit->bytes)
        return vf_arena_printf(arena, "%s can't be read as a library", file);
    return NULL;
}

static Unit *unit_new(Loader *loader, const RrCrate *crate, const char *key)
{
    Unit *unit = VF_NEW(loader->arena, Unit);
    *unit = (Unit){
        .loader = loader,
        .crate = *crate,
        .link_name = crate->name,
        .header = {.crate = first_bits(vf_hash(key, strlen(key)), CRATE_ID_BITS),
                   .edition = crate->edition},
    };
    unit->crate.flags = list_copy(crate->flags);

    /* A package may be there in several versions. */
    if (crate->metadata)
        unit->link_name = vf_arena_printf(loader->arena, "%s-%" G_GINT64_MODIFIER "x", crate->name,
                                          unit->header.crate);
    return unit;
}

static const char *prepare(Unit *unit)
{
    /* What a procedural macro is built on is no concern of its users. */
    const char *obstacle = NULL;
    if (!rr_crate_is_proc_macro(&unit->crate))
        obstacle = add_dependencies(unit);
    if (obstacle)
        return obstacle;

    if (unit->crate.metadata)
        obstacle = prepare_built_crate(unit);
    else
        obstacle = prepare_auxiliary_crate(unit);

    if (!obstacle)
        g_ptr_array_add(unit->loader->finished, unit);
    return obstacle;
}

static const char *add_dependency(Unit *user, const RrDependency *dependency)
{
    Loader *loader = user->loader;
    const RrCrate *crate = dependency->crate;
    if (crate->skip)
        return crate->skip;

    const char *key = crate->metadata ? crate->metadata : crate->root_file;
    Unit *unit = g_hash_table_lookup(loader->units, key);
    if (!unit) {
        unit = unit_new(loader, crate, key);
        g_hash_table_insert(loader->units, (void *)key, unit);

        const char *obstacle = prepare(unit);
        if (obstacle)
            return obstacle;
    }

    vf_list_push(loader->arena, &user->uses, unit);
    if (dependency->extern_name) {
        ExternName *name = VF_NEW(loader->arena, ExternName);
        *name = (ExternName){.name = dependency->extern_name, .crate = unit->link_name};
        vf_list_push(loader->arena, &user->extern_names, name);
    }
    return NULL;
}

static const char *add_dependencies(Unit *user)
{
    VfArena *arena = user->loader->arena;

    VfList built = rr_cargo_direct_dependencies(arena, &user->crate);
    EACH (RrDependency, dependency, built) {
        const char *obstacle = add_dependency(user, dependency);
        if (obstacle)
            return vf_arena_printf(arena, "dependency `%s`: %s", dependency->extern_name, obstacle);
    }

    EACH (RrDependency, dependency, user->crate.dependencies) {
        if (!dependency->directive)
            continue;
        if (rr_crate_is_proc_macro(dependency->crate))
            return vf_arena_printf(arena, "//@ %s", dependency->directive);

        const char *obstacle = add_dependency(user, dependency);
        if (obstacle)
            return vf_arena_printf(arena, "//@ %s: %s", dependency->directive, obstacle);
    }
    return NULL;
}

static void clear_unit(void *data)
{
    Unit *unit = data;
    g_clear_pointer(&unit->bytes, g_bytes_unref);
}

const char *load_dependencies(Session *session, const Toolchain *toolchain, const char *entry,
                              const RrCrate *root, bool renew)
{
    VF_AUTO_TEMP_FOLDER char *scratch = NULL;
    if (root->build->auxiliaries.len > 0) {
        scratch = vf_temp_folder_new("sprig", NULL);
        if (!scratch)
            return "auxiliary crate, with no temporary folder to read it in";
    }

    g_autofree char *folder = g_path_get_dirname(entry);
    g_autofree char *absolute_folder = g_canonicalize_filename(folder, NULL);
    g_autoptr(GHashTable) units = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) finished = g_ptr_array_new_with_free_func(clear_unit);
    Loader loader = {
        .arena = session->arena,
        .toolchain = toolchain,
        .renew = renew,
        .entry_folder = absolute_folder,
        .scratch = scratch,
        .units = units,
        .finished = finished,
    };

    Unit user = {.loader = &loader, .crate = *root};
    const char *obstacle = add_dependencies(&user);
    if (obstacle)
        return obstacle;

    g_autoptr(GError) error = NULL;
    if (!link_session(session, &user, &error))
        return vf_arena_strdup(session->arena, error->message);
    return NULL;
}
