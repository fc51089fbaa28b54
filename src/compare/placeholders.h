/* Recognises the values that stand for something that a driver left out. */
#pragma once

#include "verdictfs/compare.h"

/* How one side marks them. */
typedef struct {
    GHashTable *names;   /* from its notes; each is the value of a node */
    const char *pattern; /* its `partial` key, which may be anywhere in a string; or NULL */
} Placeholders;

Placeholders vf_placeholders_read(VfArena *arena, const VfSideConfig *config,
                                  const VfResult *result);
void vf_placeholders_clear(Placeholders *placeholders);

/* The name or the pattern that makes the value a placeholder, or NULL. The value may be NULL. */
const char *vf_placeholder_in(const Placeholders *placeholders, VfArena *arena,
                              const VfJson *value);
