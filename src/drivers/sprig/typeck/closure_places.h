/* What the walk over a closure's body notes of places. */
#pragma once

#include "typeck/common.h"

typedef struct {
    Checker *c;
    guint depth; /* the closure's */
    VfList uses; /* of Place */
} Walk;

/* Each has no `variable` if it is a temporary or part of one. */
Place place_of(Walk *w, Node *expr);
Place unadjusted_place(Walk *w, const Node *expr);
Place place_within(Walk *w, Place place, ProjectionKind kind, guint index, Type *type);

UseMode borrow_mode(guint32 flags);

/* These keep only what is outside the closure. To copy a value is to read it. */
void note_use(Walk *w, Place place, UseMode mode);
void note_adjustments(Walk *w, Node *expr);
void note_pattern(Walk *w, const Node *pattern, Place place);
