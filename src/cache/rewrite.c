#include "rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MAX_LOCK_ATTEMPTS = 50,
    LOCK_RETRY_US = 2000,
    MAX_GROUP_SIZE = 3, /* a result, and its two lists of observed inputs */
};

/* An entry that may go into the new pack. */
typedef struct {
    const IndexEntry *entry;
    const PackFiles *pack;
    gint64 last_used;
    bool is_kept;
} Candidate;

/* A writer holds its lock for one append. If it can't get the lock, it starts another pack. */
static bool take_over(PackFiles *pack)
{
    pack->lock_fd = open(pack->index_path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (pack->lock_fd < 0)
        return false;

    for (int attempt = 0; attempt < MAX_LOCK_ATTEMPTS; attempt++) {
        int failure = flock(pack->lock_fd, LOCK_EX | LOCK_NB);
        if (!failure || errno != EWOULDBLOCK)
            return true;
        g_usleep(LOCK_RETRY_US);
    }
    return false;
}

void vf_remove_pack(const PackFiles *pack)
{
    unlink(pack->pack_path);
    unlink(pack->index_path);
}

/* Of entries with the same identity, one is enough. A blob's identity is its key. */
static VfHash identity_of(const IndexEntry *entry)
{
    VfHash identity = entry->key;
    if (entry->kind == ENTRY_RESULT) {
        vf_hash_add(&identity, &entry->project_inputs, sizeof entry->project_inputs);
        vf_hash_add(&identity, &entry->system_inputs, sizeof entry->system_inputs);
        vf_hash_add(&identity, &entry->flags, sizeof entry->flags);
    }
    return identity;
}

static bool is_readable(const Candidate *candidate)
{
    if (candidate->entry->kind == ENTRY_FACT)
        return true;
    g_autoptr(GString) record = vf_pack_read_record(candidate->pack->pack_path, candidate->entry);
    return record != NULL;
}

/* The newer of two wins, unless it is damaged. */
static bool is_better(const Candidate *candidate, const Candidate *rival)
{
    if (candidate->last_used >= rival->last_used)
        return is_readable(candidate);
    return !is_readable(rival);
}

static void add_candidates(GHashTable *candidates, const PackFiles *pack, VfArena *arena)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    gint64 offset = 0;
    vf_pack_read_index(pack->index_path, &offset, arena, entries);

    for (guint i = 0; i < entries->len; i++) {
        const IndexEntry *entry = entries->pdata[i];
        Candidate *candidate = VF_NEW(arena, Candidate);
        *candidate = (Candidate){.entry = entry, .pack = pack, .last_used = entry->time};
        VfHash *identity = VF_NEW(arena, VfHash);
        *identity = identity_of(entry);

        const Candidate *rival = g_hash_table_lookup(candidates, identity);
        if (!rival || is_better(candidate, rival))
            g_hash_table_insert(candidates, identity, candidate);
    }
}

/* A fact whose value is a result's key says when that result was last used. */
static void apply_last_uses(const GPtrArray *candidates)
{
    g_autoptr(GHashTable) latest_facts = g_hash_table_new(vf_hash_key, vf_hash_key_equal);
    for (guint i = 0; i < candidates->len; i++) {
        const IndexEntry *entry = ((const Candidate *)candidates->pdata[i])->entry;
        if (entry->kind != ENTRY_FACT)
            continue;
        const IndexEntry *known = g_hash_table_lookup(latest_facts, &entry->value);
        if (!known || known->time < entry->time)
            g_hash_table_insert(latest_facts, (void *)&entry->value, (void *)entry);
    }

    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        const IndexEntry *use = g_hash_table_lookup(latest_facts, &candidate->entry->key);
        if (use)
            candidate->last_used = MAX(candidate->last_used, use->time);
    }
}

static int compare_latest_first(const void *first, const void *second)
{
    const Candidate *a = *(Candidate *const *)first;
    const Candidate *b = *(Candidate *const *)second;
    if (a->last_used != b->last_used)
        return a->last_used > b->last_used ? -1 : 1;
    if (a->entry->time != b->entry->time)
        return a->entry->time > b->entry->time ? -1 : 1;
    return 0;
}

static GPtrArray *sort_by_last_use(GHashTable *candidates)
{
    GPtrArray *sorted = g_ptr_array_new();
    GHashTableIter each;
    void *candidate;
    g_hash_table_iter_init(&each, candidates);
    while (g_hash_table_iter_next(&each, NULL, &candidate))
        g_ptr_array_add(sorted, candidate);

    apply_last_uses(sorted);
    g_ptr_array_sort(sorted, compare_latest_first);
    return sorted;
}

static gint64 bytes_to_keep(const Candidate *candidate)
{
    if (!candidate || candidate->is_kept)
        return 0;
    if (candidate->entry->kind == ENTRY_FACT)
        return FACT_ENTRY_SIZE;
    return (gint64)sizeof(IndexEntry) + candidate->entry->record_length;
}

/* A result is of no use without its lists of inputs, so they are kept together or not at all. */
static void keep_if_room(GHashTable *candidates, Candidate *candidate, gint64 *room)
{
    Candidate *group[MAX_GROUP_SIZE] = {candidate};
    if (candidate->entry->kind == ENTRY_RESULT) {
        group[1] = g_hash_table_lookup(candidates, &candidate->entry->project_inputs);
        group[2] = g_hash_table_lookup(candidates, &candidate->entry->system_inputs);
    }

    gint64 needed = 0;
    for (int i = 0; i < MAX_GROUP_SIZE; i++)
        needed += bytes_to_keep(group[i]);
    if (needed > *room)
        return;

    *room -= needed;
    for (int i = 0; i < MAX_GROUP_SIZE; i++)
        if (group[i])
            group[i]->is_kept = true;
}

/* False if the write fails. A damaged record is passed over. */
static bool copy_candidate(const Candidate *candidate, PackWriter *writer)
{
    IndexEntry entry = {0};
    memcpy(&entry, candidate->entry, vf_index_entry_size(candidate->entry));
    if (entry.kind == ENTRY_FACT)
        return vf_pack_writer_append(writer, &entry, NULL);

    g_autoptr(GString) record = vf_pack_read_record(candidate->pack->pack_path, &entry);
    return !record || vf_pack_writer_append(writer, &entry, record);
}

/* Oldest first, as in any pack. */
static bool copy_kept(const GPtrArray *latest_first, PackWriter *writer)
{
    for (guint i = latest_first->len; i > 0; i--) {
        const Candidate *candidate = latest_first->pdata[i - 1];
        if (candidate->is_kept && !copy_candidate(candidate, writer))
            return false;
    }
    return fdatasync(writer->pack_fd) == 0 && fdatasync(writer->index_fd) == 0;
}

bool vf_rewrite_packs(const char *store, GArray *packs, gint64 room)
{
    g_autoptr(PackWriter) writer = vf_pack_writer_new(store);
    if (!writer)
        return false;

    for (guint i = packs->len; i > 0; i--)
        if (!take_over(&g_array_index(packs, PackFiles, i - 1)))
            g_array_remove_index(packs, i - 1);

    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GHashTable) candidates = g_hash_table_new(vf_hash_key, vf_hash_key_equal);
    for (guint i = 0; i < packs->len; i++)
        add_candidates(candidates, &g_array_index(packs, PackFiles, i), arena);

    g_autoptr(GPtrArray) latest_first = sort_by_last_use(candidates);
    for (guint i = 0; i < latest_first->len; i++)
        keep_if_room(candidates, latest_first->pdata[i], &room);

    if (!copy_kept(latest_first, writer)) {
        /* The writer removes a pack that it takes for empty. */
        writer->index_size = 0;
        return false;
    }

    for (guint i = 0; i < packs->len; i++)
        vf_remove_pack(&g_array_index(packs, PackFiles, i));
    return true;
}
