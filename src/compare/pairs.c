#include "pairs.h"

#include <string.h>

enum {
    BLOCK_SIZE = 128 /* bytes for one memcmp */
};

bool vf_same_key(const VfJson *a, const VfJson *b)
{
    return a->key_length == b->key_length && memcmp(a->key, b->key, a->key_length) == 0;
}

static guint hash_key(const void *data)
{
    const VfJson *member = data;
    VfHash hash = vf_hash(member->key, member->key_length);
    return vf_hash_key(&hash);
}

static gboolean keys_equal(const void *a, const void *b)
{
    return vf_same_key(a, b);
}

/* Maps a key to a queue of the members that have it, from `first` on. */
static GHashTable *queue_by_key(const VfJson *first)
{
    GHashTable *queues =
        g_hash_table_new_full(hash_key, keys_equal, NULL, (GDestroyNotify)g_queue_free);
    for (const VfJson *member = first; member; member = member->next) {
        if (!g_hash_table_contains(queues, member))
            g_hash_table_insert(queues, (void *)member, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(queues, member), (void *)member);
    }
    return queues;
}

/* Pairs the members from `start` on. */
static void pair_by_lookup(GArray *pairs, Pair start, bool *is_reordered)
{
    g_autoptr(GHashTable) unpaired = queue_by_key(start.b);

    guint32 last_index = 0;
    for (const VfJson *a = start.a; a; a = a->next) {
        GQueue *queue = g_hash_table_lookup(unpaired, a);
        Pair pair = {.a = a, .b = queue ? g_queue_pop_head(queue) : NULL};
        g_array_append_val(pairs, pair);
        if (!pair.b)
            continue;

        if (pair.b->index < last_index)
            *is_reordered = true;
        last_index = pair.b->index;
    }

    for (const VfJson *b = start.b; b; b = b->next) {
        GQueue *queue = g_hash_table_lookup(unpaired, b);
        if (g_queue_peek_head(queue) != b)
            continue;

        Pair pair = {.b = g_queue_pop_head(queue)};
        g_array_append_val(pairs, pair);
    }
}

GArray *vf_pair_members(const VfJson *a, const VfJson *b, bool *is_reordered)
{
    GArray *pairs = g_array_sized_new(FALSE, FALSE, sizeof(Pair), a->count);
    *is_reordered = false;

    /* Most objects have the same keys in the same order, and need no table. */
    Pair pair = {.a = a->first, .b = b->first};
    while (pair.a && pair.b && vf_same_key(pair.a, pair.b)) {
        g_array_append_val(pairs, pair);
        pair = pair_next(pair);
    }

    if (pair.a || pair.b)
        pair_by_lookup(pairs, pair, is_reordered);
    return pairs;
}

static size_t common_prefix_length(const char *a, const char *b, size_t length)
{
    size_t common = 0;
    while (length - common >= BLOCK_SIZE && memcmp(a + common, b + common, BLOCK_SIZE) == 0)
        common += BLOCK_SIZE;
    while (common < length && a[common] == b[common])
        common++;
    return common;
}

/* Whether both values hold the mismatch, at the same offset. */
static bool holds_mismatch(Pair pair, const Mismatch *mismatch)
{
    if (!mismatch->a)
        return false;

    ptrdiff_t offset = mismatch->a - pair.a->text;
    bool is_inside = offset >= 0 && offset < (ptrdiff_t)pair.a->length;
    return is_inside && mismatch->b - pair.b->text == offset;
}

bool vf_same_text(Pair pair, Mismatch *last)
{
    if (!pair.a || !pair.b || pair.a->length != pair.b->length)
        return false;
    if (holds_mismatch(pair, last))
        return false;

    size_t common = common_prefix_length(pair.a->text, pair.b->text, pair.a->length);
    if (common == pair.a->length)
        return true;

    *last = (Mismatch){.a = pair.a->text + common, .b = pair.b->text + common};
    return false;
}
