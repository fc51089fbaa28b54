/* Reads what Rust's `{:#?}` prints, which is the form of all of rustc's tree dumps. It knows
 * nothing of what the trees mean. Every accessor takes NULL, so a form that a caller doesn't expect
 * ends in NULL or "", and never in a crash. */
#pragma once

#include "verdictfs/base.h"

typedef struct Dump {
    const char *key;  /* the field that this is the value of, or NULL */
    const char *text; /* the name before the bracket, or the whole of a value that is on one line */
    struct Dump *first, *next;
    guint count;  /* of children */
    char bracket; /* '{', '(' or '[' for a value that goes on over more lines, else 0 */
} Dump;

#define DUMP_EACH(child, node)                                                                     \
    for (const Dump *child = dump_at(node, 0); (child); (child) = (child)->next)

/* Returns a node that holds the outermost values, or NULL if the brackets don't match. The tree
 * points into `text`, which is cut up in place. */
const Dump *dump_read(VfArena *arena, GString *text);

const Dump *dump_get(const Dump *node, const char *key);
const Dump *dump_at(const Dump *node, guint index);
const Dump *dump_last(const Dump *node);
/* The first child of that name, for tuples whose order changes between releases. */
const Dump *dump_find(const Dump *node, const char *name);
/* The x of `Some(x)`, or NULL. */
const Dump *dump_some(const Dump *node);
/* Follows keys and positions, as in "kind.0.def_id". */
const Dump *dump_path(const Dump *node, const char *path);

const char *dump_text(const Dump *node);
guint dump_count(const Dump *node);
bool dump_is(const Dump *node, const char *name);
bool dump_flag(const Dump *node, const char *key);
/* The number that ends a value such as `12` or `e12`, or -1. */
int dump_number(const Dump *node);

/* Appends the value as `{:?}` would have printed it, on one line. */
void dump_flatten(GString *out, const Dump *node);

/* Calls `visit` for the node and all below it, in order, but not below one for which it is false.
 */
void dump_walk(const Dump *node, bool (*visit)(const Dump *node, void *data), void *data);

/* Appends what a quoted string or character stands for. False if it is not one. */
bool dump_unquote(GString *out, const Dump *node);

/* The row of a table, whose rows start with a name, that has the node's name. */
const void *dump_row(const Dump *node, const void *rows, size_t count, size_t size);
#define DUMP_ROW(node, rows) dump_row(node, rows, G_N_ELEMENTS(rows), sizeof((rows)[0]))
