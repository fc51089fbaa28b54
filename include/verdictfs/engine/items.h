/* A verdict as text for people, item by item. Nothing here changes a verdict. */
#pragma once

#include "verdictfs/engine.h"

/* A function, a type or the like; or all of a result that has no renderer. Its texts are UTF-8, and
 * hold no control characters but newlines and tabs. */
typedef struct {
    const char *name;                    /* unique in its fixture; may hold any character */
    const char *texts[VF_SIDE_COUNT];    /* each ends with a newline; NULL where a side lacks it */
    VfStatus status;                     /* agree, partial or differ */
    const char *left_out[VF_SIDE_COUNT]; /* NULL, or what a side left out of a `partial` item */
} VfItem;

/* Immutable. */
typedef struct {
    VfArena *arena;
    VfList items;        /* VfItem: the oracle's in order, and those that only the subject has */
    const char *problem; /* NULL, or why the renderer's text is not what is shown */
    bool is_rendered;    /* it holds a renderer's items */
    VfHash version;      /* as vf_items_version */
} VfItems;

/* For a verdict of both sides, which may change as in vf_engine_load. Runs the renderer if its
 * result is not cached. NULL if the wait was given up. A skip or an error has no items. */
VfItems *vf_items_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait);
void vf_items_free(VfItems *items);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfItems, vf_items_free)

/* Within one process, items with the same version read the same. It covers the verdict and the
 * renderer, and takes no longer for a large result. False if the wait was given up. For a verdict
 * of one side, it is the version of that side's text. */
bool vf_items_version(VfEngine *engine, VfVerdict *verdict, const VfWait *wait, VfHash *version);

/* For a verdict of one side: appends all of its items, or why it has none. The subject's text needs
 * the oracle's notes, unless the config names a renderer. False if the wait was given up. */
bool vf_write_side_text(GString *out, VfEngine *engine, VfVerdict *verdict, const VfWait *wait);

/* Bytes of an item's text. */
typedef struct {
    const char *text;
    size_t start, end;
} VfTextRange;

/* Where one difference shows. What is not known is zero. */
typedef struct {
    const VfItem *item;
    VfTextRange ranges[VF_SIDE_COUNT];
} VfItemPlace;

/* For a difference of the loaded verdict that the items are of. May run the renderer again. False
 * if the wait was given up. */
bool vf_find_item_place(VfEngine *engine, const VfVerdict *verdict, const VfItems *items,
                        const VfDifference *difference, const VfWait *wait, VfItemPlace *place);

typedef struct {
    guint agree, partial, differ;
    bool has_problem; /* as VfItems.problem */
} VfItemCounts;

/* Counts what vf_items_of gives. The counts are cached. False if the wait was given up. */
bool vf_item_counts_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait,
                       VfItemCounts *counts);
