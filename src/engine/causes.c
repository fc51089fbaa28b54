/* Groups failing fixtures by what would fix them, and ranks the groups. */
#include "cause_followers.h"
#include "cause_names.h"
#include "patterns.h"

#include <string.h>

/* The higher, the better a row shows what has gone wrong lately. */
static const int EXAMPLE_RANKS[VF_ROW_HISTORY_COUNT] = {
    [VF_ROW_KNOWN] = 0, [VF_ROW_NO_HISTORY] = 1, [VF_ROW_CHANGED] = 2,
    [VF_ROW_WORSE] = 3, [VF_ROW_NEW] = 4,
};

typedef struct {
    const VfVerdictTable *table;
    const VfRowHistory *histories; /* may be NULL */
    const Patterns *patterns;
    GHashTable *by_pattern; /* VfPattern → VfCause */
    GPtrArray *causes;
} Grouping;

static VfRowHistory history_of(const Grouping *grouping, const VfRow *row)
{
    if (!grouping->histories)
        return VF_ROW_NO_HISTORY;
    return grouping->histories[row - grouping->table->rows];
}

static void free_cause(void *data)
{
    VfCause *cause = data;
    g_ptr_array_unref(cause->rows);
    g_ptr_array_unref(cause->differences);
    g_ptr_array_unref(cause->followers);
    g_free(cause->name);
    g_free(cause);
}

static VfCause *cause_of(Grouping *grouping, const VfSignature *signature)
{
    VfPattern pattern = vf_best_pattern(grouping->patterns, signature);
    VfCause *cause = g_hash_table_lookup(grouping->by_pattern, &pattern);
    if (cause)
        return cause;

    cause = g_new0(VfCause, 1);
    cause->pattern = pattern;
    cause->rows = g_ptr_array_new();
    cause->differences = g_ptr_array_new();
    cause->followers = g_ptr_array_new_with_free_func(free_cause);
    g_hash_table_insert(grouping->by_pattern, &cause->pattern, cause);
    g_ptr_array_add(grouping->causes, cause);
    return cause;
}

static bool is_better_example(const Grouping *grouping, const VfCause *cause, const VfRow *row,
                              bool is_only_cause)
{
    if (!cause->example)
        return true;

    int rank = EXAMPLE_RANKS[history_of(grouping, row)];
    int rank_to_beat = EXAMPLE_RANKS[history_of(grouping, cause->example)];
    if (rank != rank_to_beat)
        return rank > rank_to_beat;
    if (is_only_cause != cause->fixes_example)
        return is_only_cause;
    return row->entry_size < cause->example->entry_size;
}

static void add_row(Grouping *grouping, const VfRow *row)
{
    for (guint i = 0; i < row->failure->example_count; i++) {
        VfDifference *difference = &row->failure->examples[i];
        VfCause *cause = cause_of(grouping, &difference->signature);
        if (cause->rows->len > 0 && cause->rows->pdata[cause->rows->len - 1] == row)
            continue;

        g_ptr_array_add(cause->rows, (void *)row);
        g_ptr_array_add(cause->differences, difference);
        cause->row_counts[history_of(grouping, row)]++;
    }
}

bool vf_cause_is_new(const VfCause *cause)
{
    if (cause->row_counts[VF_ROW_KNOWN] > 0)
        return false;

    /* A row that went from `partial` to `differ` had its placeholders before. */
    bool is_placeholder = cause->pattern.signature.kind == VF_DIFFERENCE_PLACEHOLDER;
    if (cause->row_counts[VF_ROW_WORSE] > 0 && !is_placeholder)
        return true;
    return cause->row_counts[VF_ROW_NEW] > 0;
}

/* What the causes say of one row. */
typedef struct {
    guint cause_count;
    bool has_new_cause;
} RowFacts;

static RowFacts *find_row_facts(const Grouping *grouping)
{
    RowFacts *facts = g_new0(RowFacts, grouping->table->row_count);
    for (guint i = 0; i < grouping->causes->len; i++) {
        const VfCause *cause = grouping->causes->pdata[i];
        for (guint j = 0; j < cause->rows->len; j++) {
            const VfRow *row = cause->rows->pdata[j];
            RowFacts *of_row = &facts[row - grouping->table->rows];
            of_row->cause_count++;
            if (vf_cause_is_new(cause))
                of_row->has_new_cause = true;
        }
    }
    return facts;
}

/* A changed fixture still shows its old causes, which account for it only if no new cause does. */
static bool accounts_for(const VfCause *cause, VfRowHistory history, RowFacts facts)
{
    if (history == VF_ROW_CHANGED || history == VF_ROW_WORSE)
        return vf_cause_is_new(cause) || !facts.has_new_cause;
    return history == VF_ROW_NEW;
}

/* Sets its counts, its example and its mark. */
static void assess(const Grouping *grouping, VfCause *cause, const RowFacts *all_facts)
{
    for (guint i = 0; i < cause->rows->len; i++) {
        const VfRow *row = cause->rows->pdata[i];
        RowFacts facts = all_facts[row - grouping->table->rows];
        VfRowHistory history = history_of(grouping, row);
        if (accounts_for(cause, history, facts)) {
            cause->unexpected++;
            if (history != VF_ROW_CHANGED)
                cause->regressions++;
        }

        bool is_only_cause = facts.cause_count == 1;
        if (is_only_cause)
            cause->fixes++;

        if (is_better_example(grouping, cause, row, is_only_cause)) {
            cause->example = row;
            cause->example_difference = cause->differences->pdata[i];
            cause->fixes_example = is_only_cause;
        }
    }

    if (vf_cause_is_new(cause))
        cause->mark = VF_CAUSE_NEW;
    else if (cause->regressions > 0)
        cause->mark = VF_CAUSE_GROWN;
    else if (cause->unexpected > 0)
        cause->mark = VF_CAUSE_CHANGED;
}

static int compare_causes(const void *first, const void *second)
{
    const VfCause *a = *(VfCause *const *)first;
    const VfCause *b = *(VfCause *const *)second;

    if (a->regressions != b->regressions)
        return a->regressions > b->regressions ? -1 : 1;
    if (a->unexpected != b->unexpected)
        return a->unexpected > b->unexpected ? -1 : 1;
    if (a->mark != b->mark)
        return a->mark == VF_CAUSE_NEW ? -1 : 1;
    if (a->fixes != b->fixes)
        return a->fixes > b->fixes ? -1 : 1;
    if (a->rows->len != b->rows->len)
        return a->rows->len > b->rows->len ? -1 : 1;
    return strcmp(a->name, b->name);
}

GPtrArray *vf_find_causes_since(const VfVerdictTable *table, const VfRowHistory *histories)
{
    g_autoptr(Patterns) patterns = vf_patterns_new(table);
    g_autoptr(GHashTable) by_pattern = g_hash_table_new(vf_pattern_hash, vf_pattern_equal);
    Grouping grouping = {
        .table = table,
        .histories = histories,
        .patterns = patterns,
        .by_pattern = by_pattern,
        .causes = g_ptr_array_new_with_free_func(free_cause),
    };

    for (guint i = 0; i < table->row_count; i++)
        if (table->rows[i].failure)
            add_row(&grouping, &table->rows[i]);

    vf_gather_followers(grouping.causes);

    g_autofree RowFacts *facts = find_row_facts(&grouping);
    for (guint i = 0; i < grouping.causes->len; i++)
        assess(&grouping, grouping.causes->pdata[i], facts);

    vf_name_causes(grouping.causes);
    g_ptr_array_sort(grouping.causes, compare_causes);
    return grouping.causes;
}

GPtrArray *vf_find_causes(const VfVerdictTable *table)
{
    return vf_find_causes_since(table, NULL);
}
