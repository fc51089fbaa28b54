#include "lines.h"

#include "myers.h"

#include <string.h>
#include <xxhash.h>

typedef struct {
    int line, index;
    size_t path_length; /* up to and with this value's step */
} Opening;

typedef struct {
    const char *text;
    guint32 length, hash;
} Distinct;

/* Numbers lines by their text. A GHashTable would take most of the time of a large diff. */
typedef struct {
    GArray *distinct;
    guint32 *slots; /* 1 + the number */
    guint32 mask;
} Numbering;

static Lines split(const GString *text)
{
    GArray *starts = g_array_sized_new(FALSE, FALSE, sizeof(guint32), text->len / 16 + 2);
    guint32 at = 0;
    for (const char *end; at < text->len; at = end ? end - text->str + 1 : (gssize)text->len) {
        g_array_append_val(starts, at);
        end = memchr(text->str + at, '\n', text->len - at);
    }
    int count = (int)starts->len;
    g_array_append_val(starts, at);
    return (Lines){.text = text->str,
                   .starts = (guint32 *)g_array_free(starts, FALSE),
                   .count = count,
                   .changed = g_new0(bool, count + 1),
                   .open = g_array_new(FALSE, TRUE, sizeof(Opening)),
                   .path = g_string_new(NULL)};
}

static void grow(Numbering *numbering)
{
    numbering->mask = numbering->mask * 4 + 3;
    g_free(numbering->slots);
    numbering->slots = g_new0(guint32, (gsize)numbering->mask + 1);
    for (guint32 i = 0; i < numbering->distinct->len; i++) {
        guint32 slot = g_array_index(numbering->distinct, Distinct, i).hash & numbering->mask;
        while (numbering->slots[slot])
            slot = (slot + 1) & numbering->mask;
        numbering->slots[slot] = i + 1;
    }
}

static guint32 number_of(Numbering *numbering, const char *text, guint32 length)
{
    if (numbering->distinct->len >= numbering->mask / 2)
        grow(numbering);
    Distinct line = {text, length, (guint32)XXH3_64bits(text, length)};
    guint32 slot = line.hash & numbering->mask;
    for (; numbering->slots[slot]; slot = (slot + 1) & numbering->mask) {
        const Distinct *known =
            &g_array_index(numbering->distinct, Distinct, numbering->slots[slot] - 1);
        if (known->hash == line.hash && known->length == length &&
            memcmp(known->text, text, length) == 0)
            return numbering->slots[slot] - 1;
    }
    g_array_append_val(numbering->distinct, line);
    return (numbering->slots[slot] = numbering->distinct->len) - 1;
}

static bool are_equal(const Lines *lines, int a, int b)
{
    size_t length = vf_line_length(&lines[0], a);
    return length == vf_line_length(&lines[1], b) &&
           memcmp(lines[0].text + lines[0].starts[a], lines[1].text + lines[1].starts[b], length) ==
               0;
}

void vf_lines_compare(Lines lines[VF_SIDE_COUNT], const GString *const texts[VF_SIDE_COUNT])
{
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        lines[side] = split(texts[side]);
    int shorter = MIN(lines[0].count, lines[1].count), head = 0, tail = 0;
    while (head < shorter && are_equal(lines, head, head))
        head++;
    while (head + tail < shorter &&
           are_equal(lines, lines[0].count - tail - 1, lines[1].count - tail - 1))
        tail++;
    Numbering numbering = {g_array_new(FALSE, FALSE, sizeof(Distinct))};
    Sequence middles[VF_SIDE_COUNT];
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        const Lines *these = &lines[side];
        int count = these->count - head - tail;
        guint32 *numbers = g_new(guint32, count + 1);
        for (int i = 0; i < count; i++)
            numbers[i] = number_of(&numbering, these->text + these->starts[head + i],
                                   vf_line_length(these, head + i));
        middles[side] = (Sequence){numbers, count, these->changed + head};
    }
    vf_mark_changes(middles[0], middles[1], numbering.distinct->len);
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        g_free((void *)middles[side].items);
    g_array_unref(numbering.distinct);
    g_free(numbering.slots);
}

void vf_lines_clear(Lines *lines)
{
    g_free(lines->starts);
    g_free(lines->changed);
    g_array_unref(lines->open);
    vf_string_free(lines->path);
}

static void read_line(Lines *lines)
{
    const char *text = lines->text + lines->starts[lines->read];
    size_t indent = strspn(text, " "), depth = indent / 2;
    bool has_sibling = lines->open->len > depth;
    g_array_set_size(lines->open, depth + 1);
    Opening *opening = &g_array_index(lines->open, Opening, depth);
    if (text[indent] != '}' && text[indent] != ']')
        *opening = (Opening){.line = lines->read, .index = has_sibling ? opening->index + 1 : 0};

    if (depth <= lines->path_depth)
        lines->path_depth = MAX(depth, 1) - 1;
    lines->read++;
}

static void append_step(Lines *lines, size_t depth)
{
    const Opening *opening = &g_array_index(lines->open, Opening, depth);
    const Opening *parent = opening - 1;
    char bracket = lines->text[lines->starts[parent->line + 1] - 2];
    if (bracket == '[') {
        vf_json_path_index(lines->path, opening->index);
        return;
    }

    const char *token = lines->text + lines->starts[opening->line] + 2 * depth;
    const char *end = token + 1;
    while (*end != '"')
        end += *end == '\\' ? 2 : 1;

    g_autoptr(GString) key = g_string_new(NULL);
    vf_json_unquote(key, token, end + 1 - token);
    vf_json_path_key(lines->path, key->str, key->len);
}

const char *vf_lines_path(Lines *lines, int line)
{
    while (lines->read <= line)
        read_line(lines);

    Opening *open = &g_array_index(lines->open, Opening, 0);
    g_string_truncate(lines->path, open[lines->path_depth].path_length);
    for (guint depth = lines->path_depth + 1; depth < lines->open->len; depth++) {
        append_step(lines, depth);
        open[depth].path_length = lines->path->len;
        lines->path_depth = depth;
    }
    return lines->path->len ? lines->path->str : ".";
}
