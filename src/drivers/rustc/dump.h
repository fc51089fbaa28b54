/* Reads what Rust's `{:#?}` prints, which is the form of all of rustc's tree dumps. Each line that
 * doesn't close a bracket becomes one node:
 *
 *     Block {                  text "Block", bracket '{', 2 children
 *         expr: Some(          key "expr", text "Some", bracket '(', 1 child
 *             e40,             text "e40"
 *         ),
 *         stmts: [],           key "stmts", text "[]", no bracket, no children
 *     },
 *
 * This module knows nothing of what the trees mean. Every accessor takes NULL, so a form that a
 * caller doesn't expect ends in NULL or "", and never in a crash.
 *
 * A struct that lacks a field must not pass for one whose field is false or empty. So the accessors
 * note each such field in the tree's DumpGap, and the caller then discards what it has read. */
#pragma once

#include "verdictfs/base.h"

/* The first field that was asked for and not found. Both members are NULL while there is none. */
typedef struct {
    const char *struct_name;
    const char *path; /* from that struct on, as it was given to the accessor */
} DumpGap;

typedef struct Dump {
    const char *key;  /* the field that this is the value of, or NULL */
    const char *text; /* the name before the bracket, or the whole of a value that is on one line */
    struct Dump *first; /* the first child */
    struct Dump *next;  /* the next sibling */
    DumpGap *gap;       /* shared by the whole tree */
    guint count;        /* the number of children */
    char bracket;       /* '{', '(' or '[' for a value that goes on over more lines, else 0 */
} Dump;

#define DUMP_EACH(child, node)                                                                     \
    for (const Dump *child = dump_at(node, 0); (child); (child) = (child)->next)

/* Returns a node that holds the outermost values, or NULL if the brackets don't match. The tree
 * points into `text`, which is cut up in place, and to `gap`, which several trees may share. */
const Dump *dump_read(VfArena *arena, GString *text, DumpGap *gap);

/* Returns "field `bounds` of `Generics`" and clears the gap, or returns NULL if there is none. */
const char *dump_take_gap(VfArena *arena, DumpGap *gap);

/* The child with that key, the child at that position, and the last child. */
const Dump *dump_get(const Dump *node, const char *key);
const Dump *dump_at(const Dump *node, guint index);
const Dump *dump_last(const Dump *node);
/* The first child of that name, for tuples whose order changes between releases. */
const Dump *dump_find(const Dump *node, const char *name);
/* The x of `Some(x)`, or NULL. */
const Dump *dump_some(const Dump *node);
/* Follows keys and one-digit positions, as in "kind.0.def_id". */
const Dump *dump_path(const Dump *node, const char *path);
/* The same for a field that only some releases or some kinds of node have. It notes no gap. */
const Dump *dump_optional(const Dump *node, const char *path);

const char *dump_text(const Dump *node);
guint dump_count(const Dump *node);
/* Whether the node's text is `name`. */
bool dump_is(const Dump *node, const char *name);
/* Whether the child with that key is `true`. */
bool dump_flag(const Dump *node, const char *key);
/* The number that ends a value such as `12` or `e12`, or -1. */
int dump_number(const Dump *node);

/* Appends the value as `{:?}` would have printed it, on one line. */
void dump_flatten(GString *out, const Dump *node);

/* Calls `visit` for the node and its descendants, in order. Where `visit` returns false, that
 * node's children are skipped. */
void dump_walk(const Dump *node, bool (*visit)(const Dump *node, void *data), void *data);

/* Appends the value of a quoted string or character. False if the node is neither. */
bool dump_unquote(GString *out, const Dump *node);

/* Looks the node's text up in an array of structs whose first member is a `const char *` name.
 * Returns the matching struct, or NULL. */
const void *dump_row(const Dump *node, const void *rows, size_t count, size_t size);
#define DUMP_ROW(node, rows) dump_row(node, rows, G_N_ELEMENTS(rows), sizeof((rows)[0]))
