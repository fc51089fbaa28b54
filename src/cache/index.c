#include "index.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *pack_path;
    gint64 bytes_read; /* of the index file, up to the end of its last whole entry */
    gint64 size_seen;
} PackProgress;

Index vf_index_new(void)
{
    return (Index){
        .arena = vf_arena_new(),
        .records = g_hash_table_new(vf_hash_key, vf_hash_key_equal),
        .facts = g_hash_table_new(vf_hash_key, vf_hash_key_equal),
        .packs = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void vf_index_clear(Index *index)
{
    g_hash_table_unref(index->records);
    g_hash_table_unref(index->facts);
    g_hash_table_unref(index->packs);
    vf_arena_free(index->arena);
}

/* A mount has several facts for each fixture, and a set takes less memory than a map. */
const IndexEntry *vf_index_fact(const Index *index, VfHash key)
{
    const char *key_field = g_hash_table_lookup(index->facts, &key);
    if (!key_field)
        return NULL;
    return (const IndexEntry *)(key_field - offsetof(IndexEntry, key));
}

const RecordLink *vf_index_records(const Index *index, VfHash key)
{
    return g_hash_table_lookup(index->records, &key);
}

static void add_entry(Index *index, const PackProgress *pack, const IndexEntry *entry)
{
    if (entry->kind == ENTRY_FACT) {
        const IndexEntry *known = vf_index_fact(index, entry->key);
        if (!known || known->time <= entry->time)
            g_hash_table_add(index->facts, (void *)&entry->key);
        return;
    }

    RecordLink *link = VF_NEW(index->arena, RecordLink);
    link->entry = entry;
    link->pack_path = pack->pack_path;
    link->older = g_hash_table_lookup(index->records, &entry->key);
    g_hash_table_insert(index->records, (void *)&entry->key, link);
}

static PackProgress *get_progress(Index *index, const char *index_path, const char *pack_path)
{
    PackProgress *pack = g_hash_table_lookup(index->packs, index_path);
    if (pack)
        return pack;

    g_autofree char *path = pack_path ? g_strdup(pack_path) : vf_pack_of(index_path);
    pack = VF_NEW(index->arena, PackProgress);
    pack->pack_path = vf_arena_strdup(index->arena, path);
    g_hash_table_insert(index->packs, vf_arena_strdup(index->arena, index_path), pack);
    return pack;
}

void vf_index_read_new_entries(Index *index, const char *index_path, const char *pack_path)
{
    PackProgress *pack = get_progress(index, index_path, pack_path);
    struct stat status;
    if (stat(index_path, &status) != 0 || status.st_size == pack->size_seen)
        return;
    pack->size_seen = status.st_size;

    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    vf_pack_read_index(index_path, &pack->bytes_read, index->arena, entries);
    for (guint i = 0; i < entries->len; i++)
        add_entry(index, pack, entries->pdata[i]);
}

void vf_index_add_written(Index *index, const PackWriter *writer, const IndexEntry *entry)
{
    PackProgress *pack = get_progress(index, writer->index_path, writer->pack_path);
    pack->bytes_read = writer->index_size;
    pack->size_seen = writer->index_size;

    size_t size = vf_index_entry_size(entry);
    IndexEntry *copy = vf_arena_alloc(index->arena, size);
    memcpy(copy, entry, size);
    add_entry(index, pack, copy);
}

bool vf_index_has_lost_packs(const Index *index, const GPtrArray *paths)
{
    guint still_there = 0;
    for (guint i = 0; i < paths->len; i++)
        if (g_hash_table_contains(index->packs, paths->pdata[i]))
            still_there++;
    return still_there < g_hash_table_size(index->packs);
}

void vf_index_forget(Index *index, const IndexEntry *entry)
{
    RecordLink *newest = g_hash_table_lookup(index->records, &entry->key);
    for (RecordLink **link = &newest; *link; link = &(*link)->older) {
        if (memcmp((*link)->entry, entry, sizeof *entry) == 0) {
            *link = (*link)->older;
            break;
        }
    }

    if (newest)
        g_hash_table_insert(index->records, (void *)&newest->entry->key, newest);
    else
        g_hash_table_remove(index->records, &entry->key);
}
