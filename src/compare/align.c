/* Aligns two arrays so that the similarities of the pairs have the greatest sum, as Needleman and
 * Wunsch align sequences. */
#include "align.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    MAX_SCORES = 1 << 20, /* with more possible pairs than this, elements are paired by position */
    OUTLINE_DEPTH = 2,
    /* Numbers tell which element it is only in a small one, so its start is enough. */
    MAX_HASHED_TEXT = 512,
};

/* The parts of a similarity. */
enum {
    SCORE_ANY_PAIR = 1,
    SCORE_SAME_SIZE = 4, /* less in proportion, if one is smaller */
    SCORE_SAME_KIND = 8,
    SCORE_SAME_OUTLINE = 16,
    SCORE_SAME_CONTENT = 16,
    SCORE_SAME_TEXT = 16,
};

typedef enum {
    HASH_KIND,    /* an object's first key, or else the type */
    HASH_OUTLINE, /* as vf_outline_of */
    HASH_CONTENT, /* all but whole numbers */
    HASH_TEXT,
    HASH_COUNT,
} HashKind;

typedef struct {
    const VfJson *value;
    guint32 hashes[HASH_COUNT];
} Element;

/* Some consecutive elements of one array. */
typedef struct {
    Element *at;
    int count;
} Slice;

/* For each i and j, the best sum of similarities of `a` from i on and `b` from j on. */
typedef struct {
    int *cells;
    int row_length;
} Scores;

bool vf_is_whole_number(const VfJson *value)
{
    for (guint32 i = 0; i < value->length; i++)
        if (!g_ascii_isdigit(value->text[i]))
            return false;
    return true;
}

static guint32 mix(guint32 hash, const void *bytes, size_t length)
{
    return (guint32)XXH3_64bits_withSeed(length ? bytes : "", length, hash);
}

static guint32 mix_child(guint32 hash, const VfJson *child, guint32 child_hash)
{
    hash = mix(hash, child->key, child->key_length);
    return mix(hash, &child_hash, sizeof child_hash);
}

static guint32 hash_scalar(const VfJson *value)
{
    return vf_is_whole_number(value) ? 0 : mix(0, value->text, value->length);
}

/* Zero stands for a value that doesn't count, and in a table for one that is not there. */
static guint32 nonzero(guint32 hash)
{
    return hash | 1;
}

static guint32 hash_content(GHashTable *content_hashes, const VfJson *value)
{
    if (!is_container(value))
        return hash_scalar(value);

    guint32 hash = GPOINTER_TO_UINT(g_hash_table_lookup(content_hashes, value));
    if (hash)
        return hash;

    VF_JSON_EACH (child, value)
        hash = mix_child(hash, child, hash_content(content_hashes, child));
    hash = nonzero(hash);
    g_hash_table_insert(content_hashes, (void *)value, GUINT_TO_POINTER(hash));
    return hash;
}

static guint32 hash_outline(const VfJson *value, int depth)
{
    if (!is_container(value))
        return hash_scalar(value);
    if (depth == 0 || value->type == VF_JSON_ARRAY)
        return 0;

    /* A member that holds a container may come and go with a fault below it, so only a node's
     * counts. */
    guint32 hash = 0;
    VF_JSON_EACH (child, value)
        if (!is_container(child) || value->count == 1)
            hash = mix_child(hash, child, hash_outline(child, depth - 1));
    return nonzero(hash);
}

guint32 vf_outline_of(const VfJson *value)
{
    return hash_outline(value, OUTLINE_DEPTH);
}

static guint32 hash_kind(const VfJson *value)
{
    if (value->type == VF_JSON_OBJECT && value->first)
        return mix(0, value->first->key, value->first->key_length);
    return value->type;
}

static Slice hash_elements(GHashTable *content_hashes, const VfJson *array)
{
    Element *elements = g_new(Element, array->count + 1);
    VF_JSON_EACH (value, array) {
        Element *element = &elements[value->index];
        element->value = value;
        element->hashes[HASH_KIND] = hash_kind(value);
        element->hashes[HASH_OUTLINE] = vf_outline_of(value);
        element->hashes[HASH_CONTENT] = hash_content(content_hashes, value);
        element->hashes[HASH_TEXT] =
            mix(value->length, value->text, MIN(value->length, MAX_HASHED_TEXT));
    }
    return (Slice){.at = elements, .count = (int)array->count};
}

static bool same_hash(const Element *a, const Element *b, HashKind kind)
{
    return a->hashes[kind] == b->hashes[kind];
}

static int similarity(const Element *a, const Element *b)
{
    guint64 smaller = MIN(a->value->length, b->value->length);
    guint64 larger = MAX(a->value->length, b->value->length);
    int score = SCORE_ANY_PAIR + (int)(SCORE_SAME_SIZE * smaller / larger);

    if (same_hash(a, b, HASH_KIND))
        score += SCORE_SAME_KIND;
    if (same_hash(a, b, HASH_OUTLINE))
        score += SCORE_SAME_OUTLINE;
    if (same_hash(a, b, HASH_CONTENT))
        score += SCORE_SAME_CONTENT;
    if (same_hash(a, b, HASH_TEXT))
        score += SCORE_SAME_TEXT;
    return score;
}

static bool is_too_large_to_score(Slice a, Slice b)
{
    return (gint64)(a.count + 1) * (b.count + 1) > MAX_SCORES;
}

static int *score_at(Scores scores, int i, int j)
{
    return &scores.cells[i * scores.row_length + j];
}

static int score_if_paired(Scores scores, Slice a, int i, Slice b, int j)
{
    return similarity(&a.at[i], &b.at[j]) + *score_at(scores, i + 1, j + 1);
}

static Scores score_all(Slice a, Slice b)
{
    Scores scores = {
        .cells = g_new0(int, (gsize)(a.count + 1) * (b.count + 1)),
        .row_length = b.count + 1,
    };
    for (int i = a.count - 1; i >= 0; i--) {
        for (int j = b.count - 1; j >= 0; j--) {
            int paired = score_if_paired(scores, a, i, b, j);
            int unpaired = MAX(*score_at(scores, i + 1, j), *score_at(scores, i, j + 1));
            *score_at(scores, i, j) = MAX(paired, unpaired);
        }
    }
    return scores;
}

static Slice slice_from(Slice slice, int start)
{
    return (Slice){.at = slice.at + start, .count = slice.count - start};
}

static Slice slice_to(Slice slice, int end)
{
    return (Slice){.at = slice.at, .count = end};
}

static void pair_by_position(GArray *pairs, Slice a, Slice b)
{
    for (int i = 0; i < MAX(a.count, b.count); i++) {
        Pair pair = {
            .a = i < a.count ? a.at[i].value : NULL,
            .b = i < b.count ? b.at[i].value : NULL,
        };
        g_array_append_val(pairs, pair);
    }
}

static void pair_by_similarity(GArray *pairs, Slice a, Slice b)
{
    Scores scores = score_all(a, b);

    int i = 0;
    int j = 0;
    while (i < a.count && j < b.count) {
        int best = *score_at(scores, i, j);
        Pair pair = {0};
        if (best == score_if_paired(scores, a, i, b, j)) {
            pair.a = a.at[i++].value;
            pair.b = b.at[j++].value;
        } else if (best == *score_at(scores, i + 1, j)) {
            pair.a = a.at[i++].value;
        } else {
            pair.b = b.at[j++].value;
        }
        g_array_append_val(pairs, pair);
    }

    /* One of the two is used up. */
    pair_by_position(pairs, slice_from(a, i), slice_from(b, j));
    g_free(scores.cells);
}

/* Pairs off what the arrays start and end with, in the hope that the middle is small. */
static void pair_large(GArray *pairs, Slice a, Slice b)
{
    int shorter = MIN(a.count, b.count);
    int head = 0;
    while (head < shorter && same_hash(&a.at[head], &b.at[head], HASH_CONTENT))
        head++;

    int tail = 0;
    while (head + tail < shorter &&
           same_hash(&a.at[a.count - tail - 1], &b.at[b.count - tail - 1], HASH_CONTENT))
        tail++;

    pair_by_position(pairs, slice_to(a, head), slice_to(b, head));

    Slice middle_a = slice_from(slice_to(a, a.count - tail), head);
    Slice middle_b = slice_from(slice_to(b, b.count - tail), head);
    if (is_too_large_to_score(middle_a, middle_b))
        pair_by_position(pairs, middle_a, middle_b);
    else
        pair_by_similarity(pairs, middle_a, middle_b);

    pair_by_position(pairs, slice_from(a, a.count - tail), slice_from(b, b.count - tail));
}

/* Equal sums of hashes are taken to mean the same hashes. */
static bool is_permutation(Slice a, Slice b, HashKind kind)
{
    if (a.count != b.count)
        return false;

    guint64 sum_a = 0;
    guint64 sum_b = 0;
    bool has_moved = false;
    for (int i = 0; i < a.count; i++) {
        sum_a += a.at[i].hashes[kind];
        sum_b += b.at[i].hashes[kind];
        if (!same_hash(&a.at[i], &b.at[i], kind))
            has_moved = true;
    }
    return has_moved && sum_a == sum_b;
}

static int compare_by_hashes(const void *first, const void *second)
{
    static const HashKind SORT_KEYS[] = {HASH_KIND, HASH_OUTLINE, HASH_CONTENT};
    const Element *a = first;
    const Element *b = second;

    for (size_t i = 0; i < G_N_ELEMENTS(SORT_KEYS); i++)
        if (!same_hash(a, b, SORT_KEYS[i]))
            return a->hashes[SORT_KEYS[i]] < b->hashes[SORT_KEYS[i]] ? -1 : 1;
    return (int)a->value->index - (int)b->value->index;
}

GArray *vf_align(GHashTable *content_hashes, const VfJson *first, const VfJson *second,
                 bool *is_reordered)
{
    Slice a = hash_elements(content_hashes, first);
    Slice b = hash_elements(content_hashes, second);
    *is_reordered = is_permutation(a, b, HASH_CONTENT) || is_permutation(a, b, HASH_OUTLINE) ||
                    is_permutation(a, b, HASH_KIND);

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (*is_reordered) {
        qsort(a.at, a.count, sizeof(Element), compare_by_hashes);
        qsort(b.at, b.count, sizeof(Element), compare_by_hashes);
        pair_by_position(pairs, a, b);
    } else if (is_too_large_to_score(a, b)) {
        pair_large(pairs, a, b);
    } else {
        pair_by_similarity(pairs, a, b);
    }

    g_free(a.at);
    g_free(b.at);
    return pairs;
}
