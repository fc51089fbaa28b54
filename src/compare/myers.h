/* Which items of two sequences are not common to both. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const guint32 *items; /* small numbers, equal for equal items */
    int count;
    bool *changed; /* all false at first */
} Sequence;

/* Marks a short edit script: the shortest, unless finding that would take long. */
void vf_mark_changes(Sequence a, Sequence b, guint32 distinct_items);
