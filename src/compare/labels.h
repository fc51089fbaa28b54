/* The short names that a side's notes give to parts of its result. */
#pragma once

#include "verdictfs/compare.h"

/* Set `notes`, and leave the rest zero. */
typedef struct {
    const GString *notes;
    bool is_read;
    GHashTable *by_path; /* a jq path → the first label at or below it; NULL if there are none */
} Labels;

/* The first label at or below a jq path, or NULL. */
const char *vf_label_at(Labels *labels, VfArena *arena, const char *path);
void vf_labels_clear(Labels *labels);
