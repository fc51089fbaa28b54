#include "library/open.h"

#include "library/snapshot.h"
#include "verdictfs/rustref/toolchain.h"

#include <fcntl.h>
#include <sys/file.h>

/* Kinds are written by number, so their order is part of the format. */
static const char kind_names[] =
#define KIND(id, name) #id " "
#include "syntax/kinds.def"
#undef KIND
    ;

Snapshot *snapshot_find(VfArena *arena, VfList *inputs, GError **error)
{
    Snapshot *snapshot = VF_NEW(arena, Snapshot);
    if (!source_find(arena, &snapshot->source, inputs, error))
        return NULL;
    VfHash key = snapshot->source.identity;
    vf_hash_add_string(&key, kind_names);
    vf_hash_add_string(&key, VF_VERSION);
    g_autofree char *folder = rr_memo_folder();
    snapshot->path =
        vf_arena_printf(arena, "%s/sprig-%d-%s", folder, SNAPSHOT_FORMAT, vf_hash_text(key).text);
    return snapshot;
}

static Store *open_kept(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes ? store_open(bytes) : NULL;
}

/* Runs that start together wait for the first one's snapshot. Where none can be kept, each makes
 * its own. */
static Store *make_and_keep(const Snapshot *snapshot, bool renew, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(snapshot->path);
    g_autofree char *lock_path = g_strconcat(snapshot->path, ".lock", NULL);
    g_mkdir_with_parents(folder, 0777);
    VF_AUTO_FD int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    Store *store = renew ? NULL : open_kept(snapshot->path);
    if (store)
        return store;
    g_autoptr(GBytes) bytes = snapshot_make(&snapshot->source, error);
    if (!bytes)
        return NULL;
    vf_replace_file(snapshot->path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    return store_open(bytes);
}

static void add_store(Library *library, Store *store)
{
    Shelf *shelf = VF_NEW(library->session->arena, Shelf);
    msgpack_object_array end = store_value(store, "end");
    *shelf = (Shelf){store, library->next_id};
    library->next_id = end.size ? end.ptr[0].via.u64 : 0;
    vf_list_push(library->session->arena, &library->shelves, shelf);
}

void library_add(Library *library, GPtrArray *snapshots)
{
    for (guint i = 0; i < snapshots->len; i++)
        add_store(library, store_open(snapshots->pdata[i]));
}

bool library_open(Session *session, const Snapshot *snapshot, bool renew, GError **error)
{
    Store *store = renew ? NULL : open_kept(snapshot->path);
    if (!store)
        store = make_and_keep(snapshot, renew, error);
    if (!store)
        return false;
    session->root = VF_NEW(session->arena, Def);
    session->library = VF_NEW(session->arena, Library);
    *session->library = (Library){session, .defs = g_hash_table_new(NULL, NULL),
                                  .answers = g_hash_table_new(g_str_hash, g_str_equal)};
    add_store(session->library, store);
    return true;
}

void library_close(Library *library)
{
    EACH (Shelf, shelf, library->shelves)
        store_close(shelf->store);
    g_hash_table_unref(library->defs);
    g_hash_table_unref(library->answers);
}

bool library_is_damaged(const Library *library)
{
    return store_is_damaged(((const Shelf *)library->shelves.at[0])->store);
}
