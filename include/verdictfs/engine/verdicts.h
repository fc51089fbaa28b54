/* What is worked out from verdicts: how a fixture fails, and a table of many fixtures. */
#pragma once

#include "verdictfs/engine/items.h"

/* Whether the side is why the verdict is `error`, `skip` or `partial`. */
bool vf_side_is_to_blame(const VfVerdict *verdict, VfSide side);

/* The next three need a verdict that is loaded VF_WITH_TEXT, unless it is `agree`. */

/* The reason that holds for the whole fixture, a broken config or an exclusion; else NULL. */
const char *vf_fixture_reason(const VfVerdict *verdict);
/* The reason of a side that is to blame, after the side's name. It may have many lines. */
char *vf_side_reason(const VfVerdict *verdict, VfSide side);
/* One line on why the verdict is `error`, `skip` or `partial`; else NULL. */
char *vf_verdict_reason(const VfVerdict *verdict);

/* As vf_find_differences for a loaded verdict that is `differ`; none for any other. */
VfList vf_tree_differences_of(VfArena *arena, const VfVerdict *verdict);

/* Each VfDifference of a loaded verdict that is not a consequence of another. A side's failure or
 * placeholder is one too. Of two text sides, only the main one. */
VfList vf_differences_of(VfArena *arena, const VfVerdict *verdict);

/* How a fixture fails, without its results. */
typedef struct {
    GStringChunk *strings; /* holds all that the summary points to */
    const char *reason;    /* as vf_verdict_reason */
    const char *fingerprint;
    guint difference_count; /* as of vf_differences_of, but with all those of text sides */
    guint example_count;
    VfDifference examples[]; /* the first difference with each signature, without its values */
} VfFailureSummary;

/* For a failing verdict, which may change as in vf_engine_load. NULL if it no longer fails, or if
 * the wait was given up. */
VfFailureSummary *vf_failure_summary_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait);
void vf_failure_summary_free(VfFailureSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfFailureSummary, vf_failure_summary_free)

/* Whether each of its differences is known to be a placeholder. */
bool vf_failure_is_only_placeholders(const VfFailureSummary *summary);

/* One fixture's verdict. Only a row that is explained has more than that. */
typedef struct {
    VfVerdict verdict;         /* not loaded */
    char *reason;              /* as vf_verdict_reason */
    VfFailureSummary *failure; /* NULL unless it fails */
    gint64 entry_size;         /* in bytes, if it fails */
    VfItemCounts items;        /* if its table has items */
} VfRow;

/* NULL if the row doesn't fail, or isn't explained. */
const VfDifference *vf_row_first_difference(const VfRow *row);

/* Fills in a zeroed row, and takes the verdict over. False if the wait was given up. */
bool vf_row_add_reasons(VfRow *row, VfEngine *engine, VfVerdict *verdict, const VfWait *wait);
void vf_row_clear(VfRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfRow, vf_row_clear)

/* How an `agree` tested nothing. */
typedef enum {
    VF_NOT_HOLLOW,
    VF_HOLLOW_UNREAD,
    VF_HOLLOW_BOTH_FAILED,
    VF_HOLLOW_KIND_COUNT,
} VfHollow;

VfHollow vf_hollow_kind(const VfVerdict *verdict);

/* The agreements that are hollow in one way. */
typedef struct {
    guint count;
    const VfFixture *first;
    VfResult *results[VF_SIDE_COUNT]; /* of the first; NULL if they are no longer cached */
} VfHollowGroup;

/* The verdicts of many fixtures. */
typedef struct {
    const VfListing *listing;
    VfRow *rows; /* one for each fixture of the listing */
    guint row_count;
    guint counts[VF_STATUS_COUNT];
    VfHollowGroup hollow[VF_HOLLOW_KIND_COUNT];
    guint not_done; /* the explained rows that differ only where a side left something out */
    bool has_items;
    VfItemCounts items; /* of all rows */
} VfVerdictTable;

typedef struct {
    VfWait wait;
    bool with_reasons; /* fill in each row as vf_row_add_reasons does */
    bool with_items;   /* count each row's items, which runs the renderer */
    /* Each may be NULL, and one is called at a time. Rows come in order; false stops the work. */
    bool (*on_row)(VfRow *row, void *data);
    void (*on_progress)(guint done, void *data);
    void *data;
} VfVerdictTableOptions;

/* NULL if the wait was given up. The listing must outlive the table. */
VfVerdictTable *vf_verdict_table_new(VfEngine *engine, const VfListing *listing,
                                     const VfVerdictTableOptions *options);
void vf_verdict_table_free(VfVerdictTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfVerdictTable, vf_verdict_table_free)

/* Fills in `hollow` for a table that has all its rows. */
void vf_verdict_table_group_hollow(VfVerdictTable *table, VfEngine *engine);
