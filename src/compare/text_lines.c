/* The shape of the first difference between two outputs. */
#include "text_lines.h"

#include "message.h"

#include <string.h>

enum {
    MAX_LINE_CHARACTERS = 50,
    MAX_PART_LENGTH = 30, /* of the part of a line that differs */
    LINES_AHEAD = 20,     /* are searched for the line after some that are missing */
};

static bool is_same_line(const VfJson *a, const VfJson *b)
{
    return a && b && a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

Pair vf_first_differing_lines(Pair streams)
{
    Pair lines = {.a = streams.a->first, .b = streams.b->first};
    while (is_same_line(lines.a, lines.b))
        lines = pair_next(lines);
    return lines;
}

GString *vf_text_from(const VfJson *line)
{
    GString *text = g_string_new(NULL);
    for (; line; line = line->next)
        if (line->type == VF_JSON_STRING)
            vf_json_unquote(text, line->text, line->length);
    return text;
}

static GString *without_white_space(const VfJson *line)
{
    GString *text = vf_text_from(line);
    size_t length = 0;
    for (size_t at = 0; at < text->len; at++)
        if (!g_ascii_isspace(text->str[at]))
            text->str[length++] = text->str[at];
    return g_string_truncate(text, length);
}

static bool differ_only_in_white_space(Pair lines)
{
    g_autoptr(GString) oracle = without_white_space(lines.a);
    g_autoptr(GString) subject = without_white_space(lines.b);
    return g_string_equal(oracle, subject);
}

static GPtrArray *sorted_lines(const VfJson *line)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (; line; line = line->next)
        g_ptr_array_add(lines, g_strndup(line->text, line->length));
    g_ptr_array_sort(lines, vf_text_compare);
    return lines;
}

static bool have_same_items(const GPtrArray *a, const GPtrArray *b)
{
    if (a->len != b->len)
        return false;
    for (guint i = 0; i < a->len; i++)
        if (!g_str_equal(a->pdata[i], b->pdata[i]))
            return false;
    return true;
}

static bool differ_only_in_order(Pair lines)
{
    g_autoptr(GPtrArray) oracle = sorted_lines(lines.a);
    g_autoptr(GPtrArray) subject = sorted_lines(lines.b);
    return have_same_items(oracle, subject);
}

/* Whether a line is one that the other side leaves out, and not one that it changes. */
static bool is_extra(const VfJson *line, const VfJson *other)
{
    if (!line || !other)
        return line != NULL;
    if (line->parent->count <= other->parent->count)
        return false;

    for (int i = 0; line && i < LINES_AHEAD; i++, line = line->next)
        if (is_same_line(line, other))
            return true;
    return false;
}

static char *line_text(const VfJson *line)
{
    GString *text = g_string_new(NULL);
    if (line->type == VF_JSON_STRING)
        vf_json_unquote(text, line->text, line->length);
    if (g_str_has_suffix(text->str, "\n"))
        g_string_truncate(text, text->len - 1);
    return g_string_free(text, FALSE);
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || !vf_is_ascii(byte);
}

/* Each word, and each other character. */
static GPtrArray *split_words(const char *text)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    while (*text) {
        size_t length = 1;
        while (is_word_byte(*text) && is_word_byte(text[length]))
            length++;
        g_ptr_array_add(words, g_strndup(text, length));
        text += length;
    }
    return words;
}

static bool have_same_words(const char *oracle, const char *subject)
{
    g_autoptr(GPtrArray) a = split_words(oracle);
    g_autoptr(GPtrArray) b = split_words(subject);
    g_ptr_array_sort(a, vf_text_compare);
    g_ptr_array_sort(b, vf_text_compare);
    return have_same_items(a, b);
}

static const char *join_words(VfArena *arena, const GPtrArray *words, guint start, guint end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = start; i < end; i++)
        g_string_append(text, words->pdata[i]);
    return vf_shorten(arena, text->str, MAX_PART_LENGTH);
}

/* Labels each side with its words, less those that both lines start or end with. */
static void label_differing_words(VfArena *arena, VfSignature *signature, const char *oracle,
                                  const char *subject)
{
    g_autoptr(GPtrArray) a = split_words(oracle);
    g_autoptr(GPtrArray) b = split_words(subject);
    guint shorter = MIN(a->len, b->len);

    guint start = 0;
    while (start < shorter && g_str_equal(a->pdata[start], b->pdata[start]))
        start++;
    guint shared_end = 0;
    while (start + shared_end < shorter &&
           g_str_equal(a->pdata[a->len - shared_end - 1], b->pdata[b->len - shared_end - 1]))
        shared_end++;

    signature->labels[VF_ORACLE] = join_words(arena, a, start, a->len - shared_end);
    signature->labels[VF_SUBJECT] = join_words(arena, b, start, b->len - shared_end);
}

static VfSignature changed_line(VfArena *arena, const VfFixture *fixture, Pair lines)
{
    g_autofree char *oracle = line_text(lines.a);
    g_autofree char *subject = line_text(lines.b);
    g_autofree char *oracle_shape = vf_mask_line(oracle, fixture);
    g_autofree char *subject_shape = vf_mask_line(subject, fixture);
    if (g_str_equal(oracle_shape, subject_shape))
        return (VfSignature){.kind = VF_DIFFERENCE_LINE_VALUES,
                             .name = vf_shorten(arena, oracle_shape, MAX_LINE_CHARACTERS)};
    if (have_same_words(oracle, subject))
        return (VfSignature){.kind = VF_DIFFERENCE_WORD_ORDER};

    VfSignature signature = {.kind = VF_DIFFERENCE_WORDS};
    label_differing_words(arena, &signature, oracle_shape, subject_shape);
    return signature;
}

static VfSignature extra_line(VfArena *arena, const VfFixture *fixture, Pair lines, VfSide side)
{
    VfSignature signature = {.kind = VF_DIFFERENCE_EXTRA_LINE, .side = side};
    bool subject_has_ended = !lines.b;
    if (subject_has_ended)
        return signature;

    g_autofree char *text = line_text(pair_side(lines, side));
    g_autofree char *shape = vf_mask_line(text, fixture);
    signature.labels[side] = vf_shorten(arena, shape, MAX_LINE_CHARACTERS);
    return signature;
}

VfDifference vf_difference_of_lines(VfArena *arena, const VfFixture *fixture, const char *name,
                                    Pair streams)
{
    Pair lines = vf_first_differing_lines(streams);
    VfDifference difference = {.values = {[VF_ORACLE] = lines.a, [VF_SUBJECT] = lines.b}};

    if (differ_only_in_white_space(lines)) {
        difference.signature.kind = VF_DIFFERENCE_WHITE_SPACE;
    } else if (differ_only_in_order(lines)) {
        difference.signature.kind = VF_DIFFERENCE_LINE_ORDER;
    } else if (is_extra(lines.a, lines.b)) {
        difference.signature = extra_line(arena, fixture, lines, VF_ORACLE);
        difference.values[VF_SUBJECT] = NULL;
    } else if (is_extra(lines.b, lines.a)) {
        difference.signature = extra_line(arena, fixture, lines, VF_SUBJECT);
        difference.values[VF_ORACLE] = NULL;
    } else {
        difference.signature = changed_line(arena, fixture, lines);
    }

    difference.signature.where = name;
    return difference;
}
