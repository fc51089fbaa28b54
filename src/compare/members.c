#include "members.h"

#include <string.h>

enum {
    BLOCK_SIZE = 128
};

static unsigned hash_key(const void *member)
{
    VfHash hash = vf_hash(((const VfJson *)member)->key, ((const VfJson *)member)->key_length);
    return vf_hash_key(&hash);
}

static int same_key(const void *first, const void *second)
{
    const VfJson *a = first, *b = second;
    return a->key_length == b->key_length && memcmp(a->key, b->key, a->key_length) == 0;
}

static void pair_by_table(GArray *pairs, const VfJson *a, const VfJson *rest, bool *is_reordered)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(hash_key, same_key, NULL, (GDestroyNotify)g_queue_free);
    for (const VfJson *b = rest; b; b = b->next) {
        if (!g_hash_table_contains(waiting, b))
            g_hash_table_insert(waiting, (void *)b, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, b), (void *)b);
    }
    for (guint32 latest = 0; a; a = a->next) {
        GQueue *queue = g_hash_table_lookup(waiting, a);
        Pair pair = {a, queue ? g_queue_pop_head(queue) : NULL};
        *is_reordered |= pair.b && pair.b->index < latest;
        latest = pair.b ? pair.b->index : latest;
        g_array_append_val(pairs, pair);
    }
    for (const VfJson *b = rest; b; b = b->next) {
        GQueue *queue = g_hash_table_lookup(waiting, b);
        if (g_queue_peek_head(queue) == b)
            g_array_append_vals(pairs, &(Pair){NULL, g_queue_pop_head(queue)}, 1);
    }
}

GArray *vf_pair_members(const VfJson *a, const VfJson *b, bool *is_reordered)
{
    GArray *pairs = g_array_sized_new(FALSE, FALSE, sizeof(Pair), a->count);
    Pair pair = {a->first, b->first};
    *is_reordered = false;
    for (; pair.a && pair.b && same_key(pair.a, pair.b); pair = (Pair){pair.a->next, pair.b->next})
        g_array_append_val(pairs, pair);
    if (pair.a || pair.b)
        pair_by_table(pairs, pair.a, pair.b, is_reordered);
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
