/* Adding to a cache: to this process's pack on disk, or else to one in memory. */
#include "internal.h"

#include <errno.h>

enum {
    MAX_MEMORY_PACK_SIZE = 512 << 20,
    /* The store is checked against its limit each time that this part of the limit is written. */
    TIDY_AFTER_FRACTION = 16,
    MIN_BYTES_BETWEEN_TIDIES = 1 << 14,
};

/* Many results share these lists, so each is a blob of its own. */
static const VfInputGroup SHARED_INPUT_GROUPS[] = {VF_TOOL_PARTS, VF_PROJECT_INPUTS,
                                                   VF_SYSTEM_INPUTS};

typedef struct {
    IndexEntry entry;
    const GString *record;  /* compressed; NULL for a fact */
    const VfResult *result; /* NULL, or the result whose lists of inputs go into the same pack */
    bool is_for_memory_only;
} Addition;

static bool append_entry(VfCache *cache, PackWriter *writer, IndexEntry entry,
                         const GString *record)
{
    if (!vf_pack_writer_append(writer, &entry, record))
        return false;

    vf_index_add_written(&cache->index, writer, &entry);
    cache->written_since_tidy += (gint64)vf_index_entry_size(&entry) + entry.record_length;
    return true;
}

static bool append_inputs(VfCache *cache, PackWriter *writer, const GPtrArray *inputs, gint64 time)
{
    IndexEntry entry = {.kind = ENTRY_BLOB, .time = time, .key = vf_inputs_id(inputs)};
    if (inputs->len == 0 || g_hash_table_contains(writer->blob_keys, &entry.key))
        return true;

    g_autoptr(GString) encoded = vf_inputs_encode(inputs);
    g_autoptr(GString) record = vf_compress(encoded);
    return append_entry(cache, writer, entry, record);
}

static bool append_addition(VfCache *cache, PackWriter *writer, const Addition *addition)
{
    if (addition->result) {
        for (size_t i = 0; i < G_N_ELEMENTS(SHARED_INPUT_GROUPS); i++) {
            const GPtrArray *inputs = addition->result->inputs[SHARED_INPUT_GROUPS[i]];
            if (!append_inputs(cache, writer, inputs, addition->entry.time))
                return false;
        }
    }
    return append_entry(cache, writer, addition->entry, addition->record);
}

/* Starts a new pack if we have none, or a trim has taken ours. */
static bool lock_disk_writer(VfCache *cache)
{
    if (cache->disk_writer && vf_pack_writer_lock(cache->disk_writer))
        return true;

    vf_pack_writer_free(cache->disk_writer);
    cache->disk_writer = vf_pack_writer_new(vf_own_store(cache));
    return cache->disk_writer && vf_pack_writer_lock(cache->disk_writer);
}

/* False, with errno, on failure. */
static bool add_to_disk(VfCache *cache, const Addition *addition)
{
    if (!lock_disk_writer(cache))
        return false;

    bool is_added = append_addition(cache, cache->disk_writer, addition);
    int failure = errno;
    vf_pack_writer_unlock(cache->disk_writer);
    errno = failure;
    return is_added;
}

static void add_to_memory(VfCache *cache, const Addition *addition)
{
    if (!cache->memory_writer || cache->memory_writer->pack_size > MAX_MEMORY_PACK_SIZE) {
        /* Made first, so that it can't get the old one's descriptors, and with them its name. */
        PackWriter *writer = vf_pack_writer_new(NULL);
        vf_pack_writer_free(cache->memory_writer);
        cache->memory_writer = writer;
    }

    if (cache->memory_writer)
        append_addition(cache, cache->memory_writer, addition);
}

static void add_locked(VfCache *cache, const Addition *addition)
{
    if (addition->is_for_memory_only) {
        add_to_memory(cache, addition);
        return;
    }
    if (add_to_disk(cache, addition))
        return;

    if (addition->result && !cache->has_warned) {
        cache->has_warned = true;
        vf_warn("%s: %s; new results are not stored", vf_own_store(cache), g_strerror(errno));
    }
    add_to_memory(cache, addition);
}

static void add(VfCache *cache, const Addition *addition)
{
    gint64 tidy_interval = MAX(cache->limit / TIDY_AFTER_FRACTION, MIN_BYTES_BETWEEN_TIDIES);

    g_mutex_lock(&cache->lock);
    add_locked(cache, addition);
    bool is_tidy_due = cache->written_since_tidy > tidy_interval;
    if (is_tidy_due)
        cache->written_since_tidy = 0;
    g_mutex_unlock(&cache->lock);

    if (is_tidy_due)
        vf_store_tidy(vf_own_store(cache), cache->limit);
}

void vf_cache_put_result(VfCache *cache, const VfEntry *entry, const VfResult *result)
{
    g_auto(VfReservation) room = {0};
    if (!vf_memory_reserve(&room, vf_record_cost(result)))
        return;

    g_autoptr(GString) encoded = vf_record_encode(result);
    g_autoptr(GString) record = vf_compress(encoded);
    Addition addition = {
        .entry = vf_index_entry_of(entry),
        .record = record,
        .result = result,
        .is_for_memory_only = result->cache_policy != VF_CACHEABLE,
    };
    addition.entry.time = g_get_real_time();
    add(cache, &addition);
}

void vf_cache_put_blob(VfCache *cache, VfHash key, const GString *blob)
{
    g_autoptr(GString) record = vf_compress(blob);
    IndexEntry entry = {.kind = ENTRY_BLOB, .time = g_get_real_time(), .key = key};
    add(cache, &(Addition){.entry = entry, .record = record});
}

void vf_cache_write_fact(VfCache *cache, VfHash key, VfHash value, gint64 time)
{
    IndexEntry entry = {.kind = ENTRY_FACT, .time = time, .key = key, .value = value};
    add(cache, &(Addition){.entry = entry});
}
