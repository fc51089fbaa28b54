/* Groups failing fixtures by what would fix them. A difference's cause leaves open the part of its
 * signature that varies most among the differences that share the other parts. */
#include "cause_names.h"

#include <string.h>

/* A part is left open only if it was seen with at least so many values. */
static const struct {
    VfOpenPart part;
    guint min_variety;
} OPEN_PARTS[] = {
    {.part = VF_OPEN_WHERE, .min_variety = 2},
    {.part = VF_OPEN_ORACLE_SHAPE, .min_variety = 3},
    {.part = VF_OPEN_SUBJECT_SHAPE, .min_variety = 3},
};

typedef struct {
    GHashTable *matches;    /* VfPattern → the set of the signatures that fit it */
    GHashTable *by_pattern; /* VfPattern → VfCause */
    GPtrArray *causes;
} Grouping;

static guint hash_pattern(const void *data)
{
    const VfPattern *pattern = data;
    return vf_signature_hash(&pattern->signature) + pattern->open_part;
}

static gboolean patterns_equal(const void *first, const void *second)
{
    const VfPattern *a = first;
    const VfPattern *b = second;
    return a->open_part == b->open_part && vf_signature_equal(&a->signature, &b->signature);
}

static bool can_leave_open(const VfSignature *signature, VfOpenPart part)
{
    if (signature->kind != VF_DIFFERENCE_SHAPE)
        return false;
    if (part != VF_OPEN_WHERE)
        return true;

    /* "A string for a number, anywhere" would say too little to be a cause. */
    return signature->shapes[VF_ORACLE].type == VF_SHAPE_NODE ||
           signature->shapes[VF_SUBJECT].type == VF_SHAPE_NODE;
}

static VfPattern leave_open(const VfSignature *signature, VfOpenPart part)
{
    VfPattern pattern = {.signature = *signature, .open_part = part};
    if (part == VF_OPEN_WHERE)
        pattern.signature.where = NULL;
    else if (part == VF_OPEN_ORACLE_SHAPE)
        pattern.signature.shapes[VF_ORACLE] = (VfShape){0};
    else if (part == VF_OPEN_SUBJECT_SHAPE)
        pattern.signature.shapes[VF_SUBJECT] = (VfShape){0};
    return pattern;
}

static void note_matches(Grouping *grouping, const VfSignature *signature)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OPEN_PARTS); i++) {
        if (!can_leave_open(signature, OPEN_PARTS[i].part))
            continue;

        VfPattern pattern = leave_open(signature, OPEN_PARTS[i].part);
        GHashTable *matches = g_hash_table_lookup(grouping->matches, &pattern);
        if (!matches) {
            matches = g_hash_table_new(vf_signature_hash, vf_signature_equal);
            g_hash_table_insert(grouping->matches, g_memdup2(&pattern, sizeof pattern), matches);
        }
        g_hash_table_add(matches, (void *)signature);
    }
}

static VfPattern best_pattern(const Grouping *grouping, const VfSignature *signature)
{
    VfPattern best = leave_open(signature, VF_OPEN_NOTHING);
    guint best_variety = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(OPEN_PARTS); i++) {
        if (!can_leave_open(signature, OPEN_PARTS[i].part))
            continue;

        VfPattern pattern = leave_open(signature, OPEN_PARTS[i].part);
        guint variety = g_hash_table_size(g_hash_table_lookup(grouping->matches, &pattern));
        if (variety >= OPEN_PARTS[i].min_variety && variety > best_variety) {
            best = pattern;
            best_variety = variety;
        }
    }
    return best;
}

static VfCause *cause_of(Grouping *grouping, const VfSignature *signature)
{
    VfPattern pattern = best_pattern(grouping, signature);
    VfCause *cause = g_hash_table_lookup(grouping->by_pattern, &pattern);
    if (cause)
        return cause;

    cause = g_new0(VfCause, 1);
    cause->pattern = pattern;
    cause->rows = g_ptr_array_new();
    g_hash_table_insert(grouping->by_pattern, &cause->pattern, cause);
    g_ptr_array_add(grouping->causes, cause);
    return cause;
}

static bool is_better_example(const VfCause *cause, const VfRow *row, bool is_only_cause)
{
    if (!cause->example)
        return true;
    if (is_only_cause != cause->fixes_example)
        return is_only_cause;
    return row->entry_size < cause->example->entry_size;
}

static void add_row(Grouping *grouping, const VfRow *row)
{
    /* The row's causes, each with its first difference at the same index. */
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    g_autoptr(GPtrArray) differences = g_ptr_array_new();
    for (guint i = 0; i < row->failure->example_count; i++) {
        VfDifference *difference = &row->failure->examples[i];
        VfCause *cause = cause_of(grouping, &difference->signature);
        if (g_ptr_array_find(causes, cause, NULL))
            continue;

        g_ptr_array_add(causes, cause);
        g_ptr_array_add(differences, difference);
    }

    bool is_only_cause = causes->len == 1;
    for (guint i = 0; i < causes->len; i++) {
        VfCause *cause = causes->pdata[i];
        g_ptr_array_add(cause->rows, (void *)row);
        if (is_only_cause)
            cause->fixes++;

        if (is_better_example(cause, row, is_only_cause)) {
            cause->example = row;
            cause->example_difference = differences->pdata[i];
            cause->fixes_example = is_only_cause;
        }
    }
}

static void free_cause(void *data)
{
    VfCause *cause = data;
    g_ptr_array_unref(cause->rows);
    g_free(cause->name);
    g_free(cause);
}

static int best_fix_first(const void *first, const void *second)
{
    const VfCause *a = *(VfCause *const *)first;
    const VfCause *b = *(VfCause *const *)second;

    if (a->fixes != b->fixes)
        return a->fixes > b->fixes ? -1 : 1;
    if (a->rows->len != b->rows->len)
        return a->rows->len > b->rows->len ? -1 : 1;
    return strcmp(a->name, b->name);
}

GPtrArray *vf_find_causes(const VfVerdictTable *table)
{
    g_autoptr(GHashTable) matches = g_hash_table_new_full(hash_pattern, patterns_equal, g_free,
                                                          (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) by_pattern = g_hash_table_new(hash_pattern, patterns_equal);
    Grouping grouping = {
        .matches = matches,
        .by_pattern = by_pattern,
        .causes = g_ptr_array_new_with_free_func(free_cause),
    };

    for (guint i = 0; i < table->row_count; i++) {
        const VfFailureSummary *failure = table->rows[i].failure;
        if (!failure)
            continue;
        for (guint j = 0; j < failure->example_count; j++)
            note_matches(&grouping, &failure->examples[j].signature);
    }

    for (guint i = 0; i < table->row_count; i++)
        if (table->rows[i].failure)
            add_row(&grouping, &table->rows[i]);

    vf_name_causes(grouping.causes);
    g_ptr_array_sort(grouping.causes, best_fix_first);
    return grouping.causes;
}
