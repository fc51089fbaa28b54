/* The memory that comparing two results takes. The factors are measured peaks, rounded up. */
#include "verdictfs/compare.h"

#include <string.h>

enum {
    /* Every value is parsed, and has a place in the alignment. */
    BYTES_PER_VALUE = 160,
    /* One that differs also gets a path, a signature and a place in the output. */
    BYTES_PER_DIFFERENCE = 320,
    /* The output quotes what differs, in a string that doubles. */
    COPIES_OF_DIFFERENCE = 3,
};

static size_t count_lines(const char *text, size_t length)
{
    size_t count = 0;
    const char *end = text + length;
    for (const char *at = memchr(text, '\n', length); at; at = memchr(at + 1, '\n', end - at - 1))
        count++;
    return count;
}

/* How many bytes the texts share at their start and their end. */
static void find_common_ends(const GString *a, const GString *b, size_t *head, size_t *tail)
{
    size_t shorter = MIN(a->len, b->len);
    size_t start = 0;
    while (start < shorter && a->str[start] == b->str[start])
        start++;

    size_t end = 0;
    while (start + end < shorter && a->str[a->len - end - 1] == b->str[b->len - end - 1])
        end++;

    /* A line that differs is quoted whole. */
    while (start > 0 && a->str[start - 1] != '\n')
        start--;
    while (end > 0 && a->str[a->len - end] != '\n')
        end--;

    *head = start;
    *tail = end;
}

size_t vf_comparison_cost(const VfResult *const results[VF_SIDE_COUNT])
{
    size_t head, tail;
    find_common_ends(results[VF_ORACLE]->text, results[VF_SUBJECT]->text, &head, &tail);

    size_t cost = 0;
    size_t max_differences = 0;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const GString *text = results[side]->text;
        const GString *notes = results[side]->notes;
        size_t values =
            count_lines(text->str, text->len) + vf_json_max_values(notes->str, notes->len);
        size_t middle = text->len - head - tail;
        size_t middle_lines = count_lines(text->str + head, middle);

        cost += values * BYTES_PER_VALUE + middle * COPIES_OF_DIFFERENCE;
        max_differences = MAX(max_differences, middle_lines);
    }
    return cost + max_differences * BYTES_PER_DIFFERENCE;
}
