/* Finding and loading results and blobs. */
#include "internal.h"

GArray *vf_cache_entries(VfCache *cache, VfHash key)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    const RecordLink *newest = vf_index_records(&cache->index, key);
    if (!newest)
        return NULL;

    GArray *entries = g_array_new(FALSE, FALSE, sizeof(VfEntry));
    for (const RecordLink *link = newest; link; link = link->older) {
        if (link->entry->kind != ENTRY_RESULT || link->entry->outcome >= VF_OUTCOME_COUNT)
            continue;
        VfEntry entry = vf_entry_from_index(link->entry);
        g_array_append_val(entries, entry);
    }
    return entries;
}

static bool describes_same_record(const IndexEntry *a, const IndexEntry *b)
{
    if (a->kind != b->kind || a->flags != b->flags || a->outcome != b->outcome)
        return false;
    return vf_hash_equal(a->value, b->value) &&
           vf_hash_equal(a->project_inputs, b->project_inputs) &&
           vf_hash_equal(a->system_inputs, b->system_inputs);
}

/* Fills in where the entry's record is, and returns the path of its pack; or NULL. */
static char *locate_record(VfCache *cache, IndexEntry *entry)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    const RecordLink *newest = vf_index_records(&cache->index, entry->key);
    for (const RecordLink *link = newest; link; link = link->older) {
        if (describes_same_record(link->entry, entry)) {
            *entry = *link->entry;
            return g_strdup(link->pack_path);
        }
    }
    return NULL;
}

static void forget_record(VfCache *cache, const IndexEntry *entry)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    vf_index_forget(&cache->index, entry);

    /* So that the next result that needs this blob writes it again. */
    if (cache->disk_writer && entry->kind == ENTRY_BLOB)
        g_hash_table_remove(cache->disk_writer->blob_keys, &entry->key);
}

/* NULL if the record is damaged, or there is no room for it. */
static GString *read_and_decompress(const char *pack_path, const IndexEntry *entry)
{
    g_auto(VfReservation) room = {0};
    if (!vf_memory_reserve(&room, vf_string_capacity(entry->record_length)))
        return NULL;

    g_autoptr(GString) compressed = vf_pack_read_record(pack_path, entry);
    if (!compressed || !vf_memory_reserve(&room, vf_decompression_cost(compressed)))
        return NULL;
    return vf_decompress(compressed);
}

/* Tries each copy of the record, and forgets those that can't be read. */
static GString *fetch_record(VfCache *cache, IndexEntry *entry)
{
    bool has_refreshed = false;
    for (;;) {
        g_autofree char *pack_path = locate_record(cache, entry);
        if (!pack_path)
            return NULL;
        GString *record = read_and_decompress(pack_path, entry);
        if (record)
            return record;

        /* A trim may have moved it. */
        if (!has_refreshed)
            vf_cache_refresh(cache);
        has_refreshed = true;
        forget_record(cache, entry);
    }
}

GString *vf_cache_get_blob(VfCache *cache, VfHash key)
{
    IndexEntry entry = {.kind = ENTRY_BLOB, .key = key};
    return fetch_record(cache, &entry);
}

GPtrArray *vf_cache_inputs(VfCache *cache, VfHash id)
{
    bool is_empty_list = vf_hash_equal(id, (VfHash){0});
    if (is_empty_list)
        return vf_inputs_new();

    g_autoptr(GString) blob = vf_cache_get_blob(cache, id);
    return blob ? vf_inputs_decode(blob) : NULL;
}

/* A list that is lost is left empty: it only serves to explain the result. */
static void load_inputs(VfCache *cache, VfResult *result, VfInputGroup group, VfHash id)
{
    GPtrArray *inputs = vf_cache_inputs(cache, id);
    if (inputs)
        g_ptr_array_extend_and_steal(result->inputs[group], inputs);
}

VfResult *vf_cache_load(VfCache *cache, const VfEntry *entry, bool with_inputs)
{
    IndexEntry stored = vf_index_entry_of(entry);
    g_autoptr(GString) record = fetch_record(cache, &stored);

    g_auto(VfReservation) room = {0};
    VfHash tool_parts = {0};
    VfResult *result = NULL;
    if (record && vf_memory_reserve(&room, 2 * record->len))
        result = vf_record_decode(record, &tool_parts);
    if (!result) {
        forget_record(cache, &stored);
        return NULL;
    }

    result->observed = entry->observed;
    if (with_inputs) {
        load_inputs(cache, result, VF_TOOL_PARTS, tool_parts);
        load_inputs(cache, result, VF_PROJECT_INPUTS, entry->project_inputs);
        load_inputs(cache, result, VF_SYSTEM_INPUTS, entry->system_inputs);
    }
    return result;
}
