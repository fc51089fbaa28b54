/* Groups failing fixtures by what would fix them. */
#include "internal.h"

/* One fault may show in many places, or in the stead of many kinds of node. A difference is told
 * without the part of it that varies most among those that share the other two. */
enum {
    WHERE,
    ORACLE_KIND,
    SUBJECT_KIND,
    PARTS
};
static const guint LEAST_VARIETY[PARTS] = {2, 3, 3};

typedef struct {
    const char *text;
    guint fixes, fixtures;
    const VfRow *example, *last_row;
    const VfDifference *instance;
    bool is_example_alone;
} Cause;

typedef struct {
    VfArena *arena;
    GHashTable *varieties; /* a text with one part left open → the set of what stands there */
    GHashTable *by_text;   /* → Cause */
    GPtrArray *causes;
} Grouping;

static const char *part_of(const VfDifference *difference, int part)
{
    return part == WHERE ? difference->where : difference->kinds[part - ORACLE_KIND];
}

/* NULL if that would say too little: "a string for a number, anywhere" is no cause. */
static char *text_without(const VfDifference *difference, int part)
{
    const char *const *kinds = difference->kinds;
    if (*difference->phrase)
        return NULL;
    if (part == WHERE)
        return *kinds[0] == '`' || *kinds[1] == '`'
                   ? g_strdup_printf("the oracle has %s where the subject has %s", kinds[0],
                                     kinds[1])
                   : NULL;
    return part == ORACLE_KIND
               ? g_strdup_printf("at %s, the subject has %s, whatever the oracle has",
                                 difference->where, kinds[1])
               : g_strdup_printf("at %s, the oracle has %s, whatever the subject has",
                                 difference->where, kinds[0]);
}

static void note_variety(Grouping *grouping, const VfDifference *difference)
{
    for (int part = 0; part < PARTS; part++) {
        g_autofree char *text = text_without(difference, part);
        GHashTable *values = text ? g_hash_table_lookup(grouping->varieties, text) : NULL;
        if (text && !values)
            g_hash_table_insert(grouping->varieties, g_strdup(text),
                                values = g_hash_table_new(g_str_hash, g_str_equal));
        if (values)
            g_hash_table_add(values, (char *)part_of(difference, part));
    }
}

static Cause *cause_of(Grouping *grouping, const VfDifference *difference)
{
    g_autofree char *best = vf_difference_text(difference);
    guint most = 0;
    for (int part = 0; part < PARTS; part++) {
        g_autofree char *text = text_without(difference, part);
        guint variety =
            text ? g_hash_table_size(g_hash_table_lookup(grouping->varieties, text)) : 0;
        if (variety < LEAST_VARIETY[part] || variety <= most)
            continue;
        most = variety;
        g_free(best);
        best = g_steal_pointer(&text);
    }
    Cause *cause = g_hash_table_lookup(grouping->by_text, best);
    if (!cause) {
        cause = VF_NEW(grouping->arena, Cause);
        cause->text = vf_arena_strdup(grouping->arena, best);
        g_hash_table_insert(grouping->by_text, (char *)cause->text, cause);
        g_ptr_array_add(grouping->causes, cause);
    }
    return cause;
}

static void add_fixture(Grouping *grouping, const VfRow *row)
{
    const VfFailureSummary *findings = row->failure;
    g_autofree Cause **causes = g_new(Cause *, findings->kinds + 1);
    bool is_alone = true;
    for (guint i = 0; i < findings->kinds; i++) {
        causes[i] = cause_of(grouping, &findings->differences[i]);
        is_alone &= causes[i] == causes[0];
    }
    for (guint i = 0; i < findings->kinds; i++) {
        Cause *cause = causes[i];
        if (cause->last_row == row)
            continue;
        cause->last_row = row;
        cause->fixtures++;
        cause->fixes += is_alone;
        if (cause->example &&
            (is_alone != cause->is_example_alone ? !is_alone
                                                 : row->entry_size >= cause->example->entry_size))
            continue;
        cause->example = row;
        cause->instance = &findings->differences[i];
        cause->is_example_alone = is_alone;
    }
}

static int by_worth(const void *first, const void *second)
{
    const Cause *a = *(Cause *const *)first, *b = *(Cause *const *)second;
    if (a->fixes != b->fixes)
        return a->fixes > b->fixes ? -1 : 1;
    if (a->fixtures != b->fixtures)
        return a->fixtures > b->fixtures ? -1 : 1;
    return strcmp(a->text, b->text);
}

static void write_cause(GString *out, const Cause *cause)
{
    g_string_append_printf(out, "%6u %6u  ", cause->fixes, cause->fixtures);
    vf_append_visible(out, cause->text);
    vf_append_visible(g_string_append(out, "\n                 smallest: "),
                      cause->example->verdict.fixture->path);
    if (*cause->instance->position)
        vf_append_visible(g_string_append(out, ", at "), cause->instance->position);
    g_string_append_c(out, '\n');
}

void vf_report_causes(GString *out, const VfVerdictTable *tally, guint most)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GHashTable) varieties =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    Grouping grouping = {arena, varieties, by_text, causes};
    const VfRow *end = tally->rows + tally->listing->fixtures->len;
    for (const VfRow *row = tally->rows; row < end; row++)
        for (guint i = 0; row->failure && i < row->failure->kinds; i++)
            note_variety(&grouping, &row->failure->differences[i]);
    for (const VfRow *row = tally->rows; row < end; row++)
        if (row->failure)
            add_fixture(&grouping, row);
    g_ptr_array_sort(causes, by_worth);
    if (causes->len)
        g_string_append(out, " fixes     in  cause\n");
    for (guint i = 0; i < MIN(causes->len, most); i++)
        write_cause(out, causes->pdata[i]);
    if (causes->len > most)
        g_string_append_printf(out, "%15s... and %u more\n", "", causes->len - most);
}
