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
    bool is_missing;      /* the module has no file, and that has been reported */
} ModulePlace;

/* NULL and `error` if the file can't be read; NULL alone if it can't be parsed. */
Node *load_module_file(Session *session, const char *path, GError **error);

/* The place of what is in the crate's first file, or in an included one. */
const ModulePlace *enter_file(Session *session, const char *file, const ModulePlace *outer);

/* The place of a module inside `outer`. An out-of-line one gets its items and its inner
 * attributes. NULL if sprig gave up. */
const ModulePlace *enter_module(Session *session, Node *module, const ModulePlace *outer);
