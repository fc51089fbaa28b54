#include "align.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Past this many pairs to weigh, elements are paired by position. */
enum {
    MOST_CELLS = 1 << 20,
    OUTLINE_DEPTH = 2
};

typedef struct {
    const VfJson *value;
    guint32 text, shape, outline, kind;
} Element;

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

static guint32 hash_to_depth(Shapes *shapes, const VfJson *value, int depth)
{
    if (value->type < VF_JSON_ARRAY)
        return vf_is_whole_number(value) ? 0 : mix(0, value->text, value->length);
    guint32 hash = shapes ? GPOINTER_TO_UINT(g_hash_table_lookup(shapes, value)) : 0;
    if (hash || depth == 0 || (!shapes && value->type == VF_JSON_ARRAY))
        return hash;
    VF_JSON_EACH (child, value) {
        guint32 inner = hash_to_depth(shapes, child, depth - 1);
        /* Members that hold containers come and go with the faults below them. */
        if (shapes || child->type < VF_JSON_ARRAY || value->count == 1)
            hash = mix(mix(hash, child->key, child->key_length), &inner, sizeof inner);
    }
    if (shapes)
        g_hash_table_insert(shapes, (void *)value, GUINT_TO_POINTER(hash | 1));
    return hash | 1;
}

guint32 vf_outline_of(const VfJson *value)
{
    return hash_to_depth(NULL, value, OUTLINE_DEPTH);
}

static Element *describe(Shapes *shapes, const VfJson *array)
{
    Element *elements = g_new(Element, array->count + 1);
    VF_JSON_EACH (value, array) {
        const VfJson *first = value->type == VF_JSON_OBJECT ? value->first : NULL;
        /* Only in a small element do the numbers tell which one it is. */
        elements[value->index] =
            (Element){value, mix(value->length, value->text, MIN(value->length, 512)),
                      hash_to_depth(shapes, value, G_MAXINT), vf_outline_of(value),
                      first ? mix(0, first->key, first->key_length) : value->type};
    }
    return elements;
}

static int likeness(const Element *a, const Element *b)
{
    int sizes = (int)(4 * (guint64)MIN(a->value->length, b->value->length) /
                      MAX(a->value->length, b->value->length));
    return 1 + sizes + 8 * (a->kind == b->kind) + 16 * (a->outline == b->outline) +
           16 * (a->shape == b->shape) + 16 * (a->text == b->text);
}

static void add(GArray *pairs, const Element *a, const Element *b)
{
    g_array_append_vals(pairs, &(Pair){a ? a->value : NULL, b ? b->value : NULL}, 1);
}

static void pair_by_likeness(GArray *pairs, const Element *a, int height, const Element *b,
                             int width)
{
    bool is_weighed = (gint64)(height + 1) * (width + 1) <= MOST_CELLS;
    g_autofree int *best = is_weighed ? g_new0(int, (gsize)(height + 1) * (width + 1)) : NULL;
#define BEST(i, j) best[(i) * (width + 1) + (j)]
    for (int i = height - 1; best && i >= 0; i--)
        for (int j = width - 1; j >= 0; j--)
            BEST(i, j) = MAX(likeness(a + i, b + j) + BEST(i + 1, j + 1),
                             MAX(BEST(i + 1, j), BEST(i, j + 1)));
    for (int i = 0, j = 0; i < height || j < width;) {
        if (i < height && j < width &&
            (!best || BEST(i, j) == likeness(a + i, b + j) + BEST(i + 1, j + 1)))
            add(pairs, a + i++, b + j++);
        else if (j == width || (i < height && best && BEST(i, j) == BEST(i + 1, j)))
            add(pairs, a + i++, NULL);
        else
            add(pairs, NULL, b + j++);
    }
#undef BEST
}

static int by_hashes(const void *first, const void *second)
{
    const Element *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->outline != b->outline)
        return a->outline < b->outline ? -1 : 1;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return a->value->index < b->value->index ? -1 : a->value->index > b->value->index;
}

static bool is_permuted(const Element *a, const Element *b, int count, size_t hash_offset)
{
    guint64 balance = 0;
    bool has_moved = false;
    for (int i = 0; i < count; i++) {
        guint32 x = G_STRUCT_MEMBER(guint32, a + i, hash_offset),
                y = G_STRUCT_MEMBER(guint32, b + i, hash_offset);
        balance += (guint64)x - y;
        has_moved |= x != y;
    }
    return has_moved && !balance;
}

GArray *vf_align(Shapes *shapes, const VfJson *first, const VfJson *second, bool *is_reordered)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autofree Element *a = describe(shapes, first);
    g_autofree Element *b = describe(shapes, second);
    int height = (int)first->count, width = (int)second->count, head = 0, tail = 0;
    *is_reordered = height == width && (is_permuted(a, b, height, offsetof(Element, shape)) ||
                                        is_permuted(a, b, height, offsetof(Element, outline)) ||
                                        is_permuted(a, b, height, offsetof(Element, kind)));
    if (*is_reordered) {
        qsort(a, height, sizeof *a, by_hashes);
        qsort(b, width, sizeof *b, by_hashes);
        head = height;
    }
    bool is_large = (gint64)(height + 1) * (width + 1) > MOST_CELLS;
    while (is_large && head < MIN(height, width) && a[head].shape == b[head].shape)
        head++;
    while (is_large && head + tail < MIN(height, width) &&
           a[height - tail - 1].shape == b[width - tail - 1].shape)
        tail++;
    for (int i = 0; i < head; i++)
        add(pairs, a + i, b + i);
    pair_by_likeness(pairs, a + head, height - head - tail, b + head, width - head - tail);
    for (; tail > 0; tail--)
        add(pairs, a + height - tail, b + width - tail);
    return pairs;
}
