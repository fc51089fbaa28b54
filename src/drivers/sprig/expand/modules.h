/* Where modules' files are. */
#pragma once

#include "syntax/ast.h"

enum {
    MAX_FILES = 10000
};

typedef struct ModulePlace {
    const struct ModulePlace *outer;
    const char *file;     /* the one being read */
    const char *base;     /* what a #[path] is relative to */
    const char *children; /* where `mod name;` looks */
} ModulePlace;

/* Parses the crate's first file. NULL and `error` if it can't be read; NULL alone if sprig gave up.
 */
Node *load_root(Session *session, const char *entry, ModulePlace *place, GError **error);

/* Finds the place of a module inside `outer`. An out-of-line one gets its items and its inner
 * attributes. False if sprig gave up. */
bool enter_module(Session *session, Node *module, const ModulePlace *outer, ModulePlace *place);
