/* Decides which part of a signature its cause leaves open, from all the signatures of a table. */
#pragma once

#include "verdictfs/engine/causes.h"

typedef struct Patterns Patterns;

/* The table must outlive them. */
Patterns *vf_patterns_new(const VfVerdictTable *table);
void vf_patterns_free(Patterns *patterns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patterns, vf_patterns_free)

/* For a signature of that table. */
VfPattern vf_best_pattern(const Patterns *patterns, const VfSignature *signature);

/* For GHashTables whose keys point at a VfPattern. */
guint vf_pattern_hash(const void *data);
gboolean vf_pattern_equal(const void *first, const void *second);
