/* The lints that sprig checks. */
#pragma once

#include "session/session.h"

typedef struct {
    const char *name;
    const char *groups; /* separated by spaces; or NULL */
    bool is_late;       /* rustc looks for it only in a program with no other error */
    bool is_denied_by_default;
} Lint;

/* Ends with one that has no name. */
extern const Lint LINTS[];

const Lint *lint_named(const char *name);

/* Whether the name in an attribute stands for the lint, alone or as one of a group. */
bool lint_is_covered_by(const Lint *lint, const char *name);
