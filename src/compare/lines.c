#include "lines.h"

#include "myers.h"

#include <string.h>
#include <xxhash.h>

enum {
    TYPICAL_LINE_LENGTH = 16,
    MIN_SLOTS = 4,
    SLOT_GROWTH = 4,
};

typedef struct {
    const char *text;
    guint32 length, hash;
} DistinctLine;

/* Gives equal lines equal numbers. It is a hash table with linear probing, since a GHashTable would
 * take most of the time of a large diff. */
typedef struct {
    GArray *distinct;   /* DistinctLine; a line's number is its index here */
    guint32 *slots;     /* 0 if free, else a line's number plus 1 */
    guint32 slot_count; /* a power of two */
} Numbering;

static Lines split(const GString *text)
{
    guint expected_count = text->len / TYPICAL_LINE_LENGTH + 2;
    GArray *starts = g_array_sized_new(FALSE, FALSE, sizeof(guint32), expected_count);

    guint32 start = 0;
    while (start < text->len) {
        g_array_append_val(starts, start);
        const char *newline = memchr(text->str + start, '\n', text->len - start);
        start = newline ? (guint32)(newline + 1 - text->str) : (guint32)text->len;
    }
    int count = (int)starts->len;
    g_array_append_val(starts, start);

    return (Lines){
        .text = text->str,
        .count = count,
        .starts = (guint32 *)g_array_free(starts, FALSE),
        .changed = g_new0(bool, count + 1),
    };
}

static guint32 wrap_slot(const Numbering *numbering, guint32 slot)
{
    return slot & (numbering->slot_count - 1);
}

static void grow(Numbering *numbering)
{
    numbering->slot_count = MAX(numbering->slot_count * SLOT_GROWTH, MIN_SLOTS);
    g_free(numbering->slots);
    numbering->slots = g_new0(guint32, numbering->slot_count);

    for (guint32 number = 0; number < numbering->distinct->len; number++) {
        const DistinctLine *line = &g_array_index(numbering->distinct, DistinctLine, number);
        guint32 slot = wrap_slot(numbering, line->hash);
        while (numbering->slots[slot])
            slot = wrap_slot(numbering, slot + 1);
        numbering->slots[slot] = number + 1;
    }
}

static bool is_same_line(const DistinctLine *a, const DistinctLine *b)
{
    return a->hash == b->hash && a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static guint32 number_of(Numbering *numbering, const char *text, guint32 length)
{
    if (numbering->distinct->len >= numbering->slot_count / 2)
        grow(numbering);

    DistinctLine line = {.text = text, .length = length, .hash = XXH3_64bits(text, length)};
    guint32 slot = wrap_slot(numbering, line.hash);
    while (numbering->slots[slot]) {
        guint32 number = numbering->slots[slot] - 1;
        if (is_same_line(&line, &g_array_index(numbering->distinct, DistinctLine, number)))
            return number;
        slot = wrap_slot(numbering, slot + 1);
    }

    guint32 number = numbering->distinct->len;
    g_array_append_val(numbering->distinct, line);
    numbering->slots[slot] = number + 1;
    return number;
}

/* Leaves out `head` lines at the start and `tail` at the end. The caller frees the items. */
static Sequence number_lines(Numbering *numbering, const Lines *lines, int head, int tail)
{
    int count = lines->count - head - tail;
    guint32 *numbers = g_new(guint32, count + 1);
    for (int i = 0; i < count; i++)
        numbers[i] =
            number_of(numbering, vf_line_text(lines, head + i), vf_line_length(lines, head + i));
    return (Sequence){.items = numbers, .count = count, .changed = lines->changed + head};
}

static bool are_equal(const Lines *a, int line_a, const Lines *b, int line_b)
{
    size_t length = vf_line_length(a, line_a);
    return length == vf_line_length(b, line_b) &&
           memcmp(vf_line_text(a, line_a), vf_line_text(b, line_b), length) == 0;
}

void vf_lines_compare(Lines lines[VF_SIDE_COUNT], const GString *const texts[VF_SIDE_COUNT])
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        lines[side] = split(texts[side]);
    const Lines *a = &lines[VF_ORACLE];
    const Lines *b = &lines[VF_SUBJECT];

    /* The lines that both texts start and end with need no numbers. */
    int shorter = MIN(a->count, b->count);
    int head = 0;
    while (head < shorter && are_equal(a, head, b, head))
        head++;
    int tail = 0;
    while (head + tail < shorter && are_equal(a, a->count - tail - 1, b, b->count - tail - 1))
        tail++;

    Numbering numbering = {.distinct = g_array_new(FALSE, FALSE, sizeof(DistinctLine))};
    Sequence middle_a = number_lines(&numbering, a, head, tail);
    Sequence middle_b = number_lines(&numbering, b, head, tail);
    vf_mark_changes(middle_a, middle_b, numbering.distinct->len);

    g_free((void *)middle_a.items);
    g_free((void *)middle_b.items);
    g_array_unref(numbering.distinct);
    g_free(numbering.slots);
}

void vf_lines_clear(Lines *lines)
{
    g_free(lines->starts);
    g_free(lines->changed);
}
