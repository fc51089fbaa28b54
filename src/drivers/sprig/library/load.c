/* The set of snapshots that a session reads. */
#include "library/format.h"

void library_create(Session *session)
{
    Library *library = VF_NEW(session->arena, Library);
    *library = (Library){
        .session = session,
        .defs = g_hash_table_new(g_int64_hash, g_int64_equal),
        .answers = g_hash_table_new(g_str_hash, g_str_equal),
    };

    session->library = library;
    session->root = VF_NEW(session->arena, Def);
}

SnapshotHeader snapshot_header(Store *store)
{
    SnapshotHeader header;
    header.crate = store_number(store, "crate");
    header.edition = (int)store_number(store, "edition");
    header.stamp = store_number(store, "stamp");
    return header;
}

void library_add(Library *library, Store *store)
{
    VfArena *arena = library->session->arena;
    LoadedSnapshot *snapshot = VF_NEW(arena, LoadedSnapshot);
    *snapshot = (LoadedSnapshot){.store = store, .header = snapshot_header(store)};
    vf_list_push(arena, &library->snapshots, snapshot);
}

const LoadedSnapshot *snapshot_of(const Library *library, DefId id)
{
    EACH (LoadedSnapshot, snapshot, library->snapshots) {
        if (snapshot->header.crate == id >> RECORD_BITS)
            return snapshot;
    }
    return NULL;
}

int library_edition(const Session *session, const Def *def)
{
    const LoadedSnapshot *snapshot = snapshot_of(session->library, def->id);
    return snapshot ? snapshot->header.edition : session->edition;
}

int span_edition(const Session *session, Span span)
{
    for (const Mark *mark = span.mark; mark; mark = mark->macro->span.mark) {
        const Def *macro = node_def(session, mark->macro);
        if (macro && def_is_external(macro))
            return library_edition(session, macro);
    }
    return session->edition;
}

bool library_is_damaged(const Library *library)
{
    EACH (LoadedSnapshot, snapshot, library->snapshots) {
        if (store_is_damaged(snapshot->store))
            return true;
    }
    return false;
}

void library_close(Library *library)
{
    EACH (LoadedSnapshot, snapshot, library->snapshots)
        store_close(snapshot->store);
    g_hash_table_unref(library->defs);
    g_hash_table_unref(library->answers);
}
