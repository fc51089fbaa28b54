/* A cause follows another if no fixture shows it without that one, and the two are mostly on the
 * same line. */
#include "cause_followers.h"

#include <string.h>

enum {
    ROWS_SEARCHED = 4 /* of a cause, for those that it may follow */
};

/* The length of "file:line" in "file:line:col". */
static size_t line_length(const char *position)
{
    const char *last_colon = strrchr(position, ':');
    bool has_column = last_colon && last_colon != strchr(position, ':');
    return has_column ? (size_t)(last_colon - position) : strlen(position);
}

static const char *position_at(const VfCause *cause, guint index)
{
    const VfDifference *difference = cause->differences->pdata[index];
    return difference->position;
}

static bool is_same_line(const char *a, const char *b)
{
    return a && b && line_length(a) == line_length(b) && strncmp(a, b, line_length(a)) == 0;
}

/* NULL without a position. Each error and each placeholder is a cause of its own, so they have none
 * either. */
static char *line_key(const VfCause *cause, guint index)
{
    VfDifferenceKind kind = cause->pattern.signature.kind;
    const char *position = position_at(cause, index);
    if (!position || kind == VF_DIFFERENCE_PLACEHOLDER || kind == VF_DIFFERENCE_ERROR)
        return NULL;
    return g_strdup_printf("%p %.*s", cause->rows->pdata[index], (int)line_length(position),
                           position);
}

/* `by_line` maps a line_key to a GPtrArray of the causes that start there. */
static void add_lines(GHashTable *by_line, VfCause *cause)
{
    for (guint i = 0; i < cause->rows->len; i++) {
        g_autofree char *key = line_key(cause, i);
        if (!key)
            continue;

        GPtrArray *causes = g_hash_table_lookup(by_line, key);
        if (!causes) {
            causes = g_ptr_array_new();
            g_hash_table_insert(by_line, g_steal_pointer(&key), causes);
        }
        g_ptr_array_add(causes, cause);
    }
}

static int compare_rows(const void *first, const void *second)
{
    const VfRow *a = *(VfRow *const *)first;
    const VfRow *b = *(VfRow *const *)second;
    return (a > b) - (a < b);
}

static bool follows(const VfCause *cause, const VfCause *leader)
{
    if (vf_cause_is_new(cause) != vf_cause_is_new(leader))
        return false;

    guint same_lines = 0;
    for (guint i = 0; i < cause->rows->len; i++) {
        void **found = bsearch(&cause->rows->pdata[i], leader->rows->pdata, leader->rows->len,
                               sizeof(void *), compare_rows);
        if (!found)
            return false;

        guint index = (guint)(found - leader->rows->pdata);
        if (is_same_line(position_at(cause, i), position_at(leader, index)))
            same_lines++;
    }
    return same_lines * 2 >= cause->rows->len;
}

/* `by_line` holds only causes that follow none, and that have at least as many rows. */
static VfCause *find_leader(GHashTable *by_line, const VfCause *cause)
{
    for (guint i = 0; i < MIN(cause->rows->len, ROWS_SEARCHED); i++) {
        g_autofree char *key = line_key(cause, i);
        const GPtrArray *leaders = key ? g_hash_table_lookup(by_line, key) : NULL;
        for (guint j = 0; leaders && j < leaders->len; j++)
            if (follows(cause, leaders->pdata[j]))
                return leaders->pdata[j];
    }
    return NULL;
}

static int compare_sizes(const void *first, const void *second)
{
    const VfCause *a = *(VfCause *const *)first;
    const VfCause *b = *(VfCause *const *)second;
    return (a->rows->len < b->rows->len) - (a->rows->len > b->rows->len);
}

void vf_gather_followers(GPtrArray *causes)
{
    g_autoptr(GHashTable) by_line =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

    /* The sort is stable, so of two with the same rows, the first in their text leads. */
    g_ptr_array_sort(causes, compare_sizes);

    gsize count;
    g_autofree VfCause **all = (VfCause **)g_ptr_array_steal(causes, &count);
    for (gsize i = 0; i < count; i++) {
        VfCause *leader = find_leader(by_line, all[i]);
        if (leader) {
            g_ptr_array_add(leader->followers, all[i]);
        } else {
            g_ptr_array_add(causes, all[i]);
            add_lines(by_line, all[i]);
        }
    }
}
