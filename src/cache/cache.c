#include "index.h"
#include "record.h"
#include "upkeep.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 512 << 20,
    COUNT_EVERY_US = G_USEC_PER_SEC,
    TIDIES_PER_LIMIT = 16,
    DURATION_STEPS_PER_DOUBLING = 8,
};

/* `lock` guards all that is not atomic or fixed at the start. */
struct VfCache {
    GPtrArray *stores;
    gint64 limit;
    GMutex lock;
    Index index;
    Writer *disk, *memory;
    int claims;
    bool warned;
    gint64 written_since_tidy;
    _Atomic gint64 hits, misses, counted_at;
};

static const char *own_store(const VfCache *cache)
{
    return cache->stores->pdata[0];
}

void vf_cache_refresh(VfCache *cache)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = cache->stores->len; i-- > 0;)
        g_ptr_array_extend_and_steal(paths, vf_store_indexes(cache->stores->pdata[i]));
    if (cache->memory)
        g_ptr_array_add(paths, g_strdup(cache->memory->index_path));
    if (vf_index_has_lost_packs(&cache->index, paths)) {
        vf_index_clear(&cache->index);
        cache->index = vf_index_new();
    }
    for (guint i = 0; i < paths->len; i++)
        vf_index_catch_up(&cache->index, paths->pdata[i],
                          cache->memory && i == paths->len - 1 ? cache->memory->pack_path : NULL);
}

VfCache *vf_cache_open(const char *const *folders, gint64 limit)
{
    VfCache *cache = g_new0(VfCache, 1);
    cache->stores = g_ptr_array_new_with_free_func(g_free);
    for (; *folders; folders++) {
        g_autofree char *store = vf_store_of(*folders);
        if (!g_ptr_array_find_with_equal_func(cache->stores, store, g_str_equal, NULL))
            g_ptr_array_add(cache->stores, g_steal_pointer(&store));
    }
    cache->limit = limit;
    cache->index = vf_index_new();
    vf_store_make(own_store(cache));
    cache->claims = vf_store_open(own_store(cache), "claims", O_RDWR);
    cache->counted_at = g_get_monotonic_time();
    vf_cache_refresh(cache);
    return cache;
}

static void save_counts(VfCache *cache)
{
    gint64 hits = atomic_exchange(&cache->hits, 0), misses = atomic_exchange(&cache->misses, 0);
    if (hits || misses)
        vf_store_add_counts(own_store(cache), hits, misses);
}

void vf_cache_close(VfCache *cache)
{
    save_counts(cache);
    vf_writer_free(cache->disk);
    vf_writer_free(cache->memory);
    vf_store_tidy(own_store(cache), cache->limit);
    vf_close_fd(&cache->claims);
    vf_index_clear(&cache->index);
    g_ptr_array_unref(cache->stores);
    g_free(cache);
}

void vf_cache_count(VfCache *cache, bool hit)
{
    atomic_fetch_add(hit ? &cache->hits : &cache->misses, 1);
    gint64 now = g_get_monotonic_time(), before = cache->counted_at;
    if (now - before > COUNT_EVERY_US &&
        atomic_compare_exchange_strong(&cache->counted_at, &before, now))
        save_counts(cache);
}

char *vf_cache_memo_folder(VfCache *cache)
{
    g_autofree char *folder = vf_path_join(own_store(cache), "memo");
    struct stat store;
    if (stat(own_store(cache), &store) == 0 && mkdir(folder, 0700) == 0)
        chmod(folder, store.st_mode & 07777);
    return access(folder, W_OK) == 0 ? realpath(folder, NULL) : NULL;
}

/* In one byte, from a millisecond up, rounded down. */
static guint8 encode_duration(double seconds)
{
    double steps = log2(MAX(seconds * 1000, 1)) * DURATION_STEPS_PER_DOUBLING;
    return (guint8)MIN(steps, G_MAXUINT8);
}

static double decode_duration(guint8 steps)
{
    return steps ? exp2((double)steps / DURATION_STEPS_PER_DOUBLING) / 1000 : 0;
}

VfEntry vf_entry_of(VfHash key, const VfResult *result)
{
    return (VfEntry){
        .key = key,
        .text = vf_hash(result->text->str, result->text->len),
        .project_inputs = vf_inputs_id(result->inputs[VF_PROJECT_INPUTS]),
        .system_inputs = vf_inputs_id(result->inputs[VF_SYSTEM_INPUTS]),
        .outcome = result->outcome,
        .partial = result->partial != NULL,
        .observed = result->observed,
        .fixture_unread = result->fixture_unread,
        .failed_silently = result->failed_silently,
        .min_seconds = result->seconds,
    };
}

static Line line_of(const VfEntry *entry)
{
    Line line = {
        .kind = LINE_RESULT,
        .outcome = entry->outcome,
        .duration = encode_duration(entry->min_seconds),
        .key = entry->key,
        .value = entry->text,
        .project_inputs = entry->project_inputs,
        .system_inputs = entry->system_inputs,
    };
    if (entry->partial)
        line.flags |= FLAG_PARTIAL;
    if (entry->observed)
        line.flags |= FLAG_OBSERVED;
    if (entry->fixture_unread)
        line.flags |= FLAG_FIXTURE_UNREAD;
    if (entry->failed_silently)
        line.flags |= FLAG_FAILED_SILENTLY;
    return line;
}

static VfEntry entry_of_line(const Line *line)
{
    return (VfEntry){
        .key = line->key,
        .text = line->value,
        .project_inputs = line->project_inputs,
        .system_inputs = line->system_inputs,
        .outcome = line->outcome,
        .partial = line->flags & FLAG_PARTIAL,
        .observed = line->flags & FLAG_OBSERVED,
        .fixture_unread = line->flags & FLAG_FIXTURE_UNREAD,
        .failed_silently = line->flags & FLAG_FAILED_SILENTLY,
        .min_seconds = decode_duration(line->duration),
    };
}

GArray *vf_cache_entries(VfCache *cache, VfHash key)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    const Item *item = vf_index_records(&cache->index, key);
    if (!item)
        return NULL;

    GArray *entries = g_array_new(FALSE, FALSE, sizeof(VfEntry));
    for (; item; item = item->older) {
        if (item->line->kind != LINE_RESULT || item->line->outcome >= VF_OUTCOME_COUNT)
            continue;
        VfEntry entry = entry_of_line(item->line);
        g_array_append_val(entries, entry);
    }
    return entries;
}

/* Completes `line` from the index, and returns the path of its pack. */
static char *locate(VfCache *cache, Line *line)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    for (const Item *item = vf_index_records(&cache->index, line->key); item; item = item->older) {
        const Line *other = item->line;
        if (other->kind == line->kind && other->flags == line->flags &&
            other->outcome == line->outcome && vf_hash_equal(other->value, line->value) &&
            vf_hash_equal(other->project_inputs, line->project_inputs) &&
            vf_hash_equal(other->system_inputs, line->system_inputs)) {
            *line = *other;
            return g_strdup(item->pack_path);
        }
    }
    return NULL;
}

static void forget(VfCache *cache, const Line *line)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    vf_index_forget(&cache->index, line);
    if (cache->disk && line->kind == LINE_BLOB)
        g_hash_table_remove(cache->disk->blobs, &line->key);
}

/* NULL if the record is damaged, or there is no room for it. */
static GString *read_record(const char *pack_path, const Line *line)
{
    g_auto(VfReservation) room = {0};
    if (!vf_memory_reserve(&room, vf_string_capacity(line->length)))
        return NULL;

    g_autoptr(GString) record = vf_pack_read(pack_path, line);
    if (!record || !vf_memory_reserve(&room, vf_decompression_cost(record)))
        return NULL;
    return vf_decompress(record);
}

static GString *fetch(VfCache *cache, Line *line)
{
    for (bool refreshed = false;; refreshed = true) {
        g_autofree char *pack_path = locate(cache, line);
        if (!pack_path)
            return NULL;
        GString *plain = read_record(pack_path, line);
        if (plain)
            return plain;
        /* A trim may have moved it. */
        if (!refreshed)
            vf_cache_refresh(cache);
        forget(cache, line);
    }
}

GString *vf_cache_get_blob(VfCache *cache, VfHash key)
{
    return fetch(cache, &(Line){.kind = LINE_BLOB, .key = key});
}

GPtrArray *vf_cache_inputs(VfCache *cache, VfHash id)
{
    if (vf_hash_equal(id, (VfHash){0}))
        return vf_inputs_new();
    g_autoptr(GString) blob = vf_cache_get_blob(cache, id);
    return blob ? vf_inputs_decode(blob) : NULL;
}

VfResult *vf_cache_load(VfCache *cache, const VfEntry *entry, bool with_inputs)
{
    Line line = line_of(entry);
    VfHash ids[VF_INPUT_GROUP_COUNT] = {
        [VF_PROJECT_INPUTS] = entry->project_inputs, [VF_SYSTEM_INPUTS] = entry->system_inputs};
    g_autoptr(GString) record = fetch(cache, &line);
    g_auto(VfReservation) room = {0};
    VfResult *result = NULL;
    if (record && vf_memory_reserve(&room, 2 * record->len))
        result = vf_record_decode(record, &ids[VF_TOOL_PARTS]);
    if (!result) {
        forget(cache, &line);
        return NULL;
    }
    result->observed = entry->observed;
    for (int group = VF_TOOL_PARTS; with_inputs && group < VF_INPUT_GROUP_COUNT; group++) {
        GPtrArray *inputs = vf_cache_inputs(cache, ids[group]);
        if (inputs)
            g_ptr_array_extend_and_steal(result->inputs[group], inputs);
    }
    return result;
}

/* A line, its record, and the lists of inputs that must be in the same pack. */
typedef struct {
    Line line;
    const GString *record;
    GPtrArray *const *inputs;
} Addition;

static bool append(VfCache *cache, Writer *writer, Line line, const GString *record)
{
    if (!vf_writer_append(writer, &line, record))
        return false;
    vf_index_add_written(&cache->index, writer, &line);
    cache->written_since_tidy += (gint64)vf_line_size(&line) + line.length;
    return true;
}

static bool append_all(VfCache *cache, Writer *writer, const Addition *addition)
{
    for (int group = VF_TOOL_PARTS; addition->inputs && group < VF_INPUT_GROUP_COUNT; group++) {
        Line line = {.kind = LINE_BLOB,
                     .time = addition->line.time,
                     .key = vf_inputs_id(addition->inputs[group])};
        if (!addition->inputs[group]->len || g_hash_table_contains(writer->blobs, &line.key))
            continue;
        g_autoptr(GString) plain = vf_inputs_encode(addition->inputs[group]);
        g_autoptr(GString) record = vf_compress(plain);
        if (!append(cache, writer, line, record))
            return false;
    }
    return append(cache, writer, addition->line, addition->record);
}

static bool add_to_disk(VfCache *cache, const Addition *addition)
{
    if (!cache->disk || !vf_writer_lock(cache->disk)) {
        vf_writer_free(cache->disk);
        cache->disk = vf_writer_new(own_store(cache));
        if (!cache->disk || !vf_writer_lock(cache->disk))
            return false;
    }
    bool added = append_all(cache, cache->disk, addition);
    int failure = errno;
    vf_writer_unlock(cache->disk);
    errno = failure;
    return added;
}

static void add_to_memory(VfCache *cache, const Addition *addition)
{
    if (!cache->memory || cache->memory->pack_size > MEMORY_LIMIT) {
        /* Made first, so that it can't get the old one's descriptors, and with them its name. */
        Writer *fresh = vf_writer_new(NULL);
        vf_writer_free(cache->memory);
        cache->memory = fresh;
    }
    if (cache->memory)
        append_all(cache, cache->memory, addition);
}

static void add(VfCache *cache, const Addition *addition, bool is_lasting)
{
    g_mutex_lock(&cache->lock);
    if (!is_lasting || !add_to_disk(cache, addition)) {
        if (is_lasting && addition->line.kind == LINE_RESULT && !cache->warned) {
            cache->warned = true;
            vf_warn("%s: %s; new results are not stored", own_store(cache), g_strerror(errno));
        }
        add_to_memory(cache, addition);
    }
    bool is_due = cache->written_since_tidy > MAX(cache->limit / TIDIES_PER_LIMIT, 1 << 14);
    if (is_due)
        cache->written_since_tidy = 0;
    g_mutex_unlock(&cache->lock);
    if (is_due)
        vf_store_tidy(own_store(cache), cache->limit);
}

void vf_cache_put_result(VfCache *cache, const VfEntry *entry, const VfResult *result)
{
    g_auto(VfReservation) room = {0};
    if (!vf_memory_reserve(&room, vf_record_cost(result)))
        return;

    g_autoptr(GString) plain = vf_record_encode(result);
    g_autoptr(GString) record = vf_compress(plain);
    Addition addition = {line_of(entry), record, result->inputs};
    addition.line.time = g_get_real_time();
    add(cache, &addition, result->cache_policy == VF_CACHEABLE);
}

void vf_cache_put_blob(VfCache *cache, VfHash key, const GString *blob)
{
    g_autoptr(GString) record = vf_compress(blob);
    add(cache, &(Addition){{.kind = LINE_BLOB, .time = g_get_real_time(), .key = key}, record},
        true);
}

gint64 vf_cache_recall(VfCache *cache, VfHash key, VfHash *value)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    const Line *fact = vf_index_fact(&cache->index, key);
    if (fact)
        *value = fact->value;
    return fact ? fact->time : 0;
}

gint64 vf_cache_remember(VfCache *cache, VfHash key, VfHash value)
{
    VfHash old;
    gint64 time = vf_cache_recall(cache, key, &old) + 1;
    time = MAX(time, g_get_real_time());
    add(cache, &(Addition){{.kind = LINE_FACT, .time = time, .key = key, .value = value}}, true);
    return time;
}

/* A claim is a lock on one byte of an empty file, which the kernel lifts if its owner dies. */
static bool set_claim(const VfCache *cache, VfHash key, short type)
{
    guint64 position;
    memcpy(&position, &key, sizeof position);
    struct flock range = {.l_type = type, .l_start = (off_t)(position >> 2), .l_len = 1};
    return fcntl(cache->claims, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool vf_cache_claim(VfCache *cache, VfHash key)
{
    return set_claim(cache, key, F_WRLCK);
}

void vf_cache_release(VfCache *cache, VfHash key)
{
    set_claim(cache, key, F_UNLCK);
}
