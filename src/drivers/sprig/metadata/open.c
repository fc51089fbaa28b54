#include "metadata/open.h"

#include "metadata/snapshot.h"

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
    snapshot->file_name =
        vf_arena_printf(arena, "sprig-%d-%s", SNAPSHOT_FORMAT, vf_hash_text(key).text);
    return snapshot;
}

static Store *open_kept(const Snapshot *snapshot)
{
    return store_open(vf_memo_file_open(snapshot->file_name));
}

/* Runs that start together wait for the first one's snapshot. Where none can be kept, each makes
 * its own. */
static Store *make_and_keep(const Snapshot *snapshot, bool renew, GError **error)
{
    G_GNUC_UNUSED VF_AUTO_FD int lock = vf_memo_file_lock(snapshot->file_name);
    Store *store = renew ? NULL : open_kept(snapshot);
    if (store)
        return store;
    g_autoptr(GBytes) bytes = snapshot_make(&snapshot->source, error);
    if (!bytes)
        return NULL;
    vf_memo_file_save(snapshot->file_name, bytes);
    return store_open(vf_memo_file_from_bytes(bytes));
}

static void add_store(Library *library, Store *store)
{
    Layer *layer = VF_NEW(library->session->arena, Layer);
    msgpack_object_array end = store_value(store, "end");
    *layer = (Layer){store, library->next_id};
    library->next_id = end.size ? end.ptr[0].via.u64 : 0;
    vf_list_push(library->session->arena, &library->layers, layer);
}

void library_add(Library *library, GPtrArray *snapshots)
{
    for (guint i = 0; i < snapshots->len; i++)
        add_store(library, store_open(vf_memo_file_from_bytes(snapshots->pdata[i])));
}

bool library_open(Session *session, const Snapshot *snapshot, bool renew, GError **error)
{
    Store *store = renew ? NULL : open_kept(snapshot);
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
