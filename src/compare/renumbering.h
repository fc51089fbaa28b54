/* Tells the numbers that are wrong from those that differ only because something else came, went or
 * moved. If a value that did so has a whole number under some key, such as "id", then all whole
 * numbers under that key are taken to count such values. */
#pragma once

#include "verdictfs/compare.h"

typedef struct {
    VfArena *arena;
    GHashTable *keys;    /* whose numbers are taken to count */
    GHashTable *visited; /* the containers whose keys are in `keys` */
} Renumbering;

Renumbering vf_renumbering_new(VfArena *arena);
void vf_renumbering_clear(Renumbering *renumbering);

/* For a value that came, went or moved. It may be NULL. */
void vf_renumbering_note(Renumbering *renumbering, const VfJson *value);

/* Whether the values that were noted explain a difference. */
bool vf_renumbering_explains(const Renumbering *renumbering, const VfDifference *difference);
