/* The typed-program model of docs/model.md, as a tree that both Rust front ends build.
 *
 * A front end names Defs and locals by handles of its own: any non-NULL pointers, compared by
 * address. rr_map turns them into numbers and paths, and rr_print writes the JSON. One node may be
 * the child of several others, as types often are. */
#pragma once

#include "verdictfs/base.h"
#include "verdictfs/rustref/kinds.h"
#include "verdictfs/rustref/options.h"

/* Lines and columns count characters from 1. `file` is relative to the entry's folder. */
typedef struct {
    const char *file;
    guint line, column, end_line, end_column;
    const char *label; /* of an error: its code or its lint's name; may be NULL */
} RrSpan;

typedef struct RrNode RrNode;

/* The value of a field. The node's row in src/rustref/kinds.c says which member is in use. */
typedef union {
    RrNode *node;
    VfList *list; /* of RrNode; NULL is empty */
    struct {
        const char *text;
        size_t length;
    };
    gint64 number;
} RrValue;

struct RrNode {
    RrKind kind;
    RrSpan span; /* optional, for the span map; give it to items, statements and expressions */
    const void *handle; /* of the Def or the local that it declares or uses, if any */
    RrValue values[];   /* one for each field of its kind */
};

/* Setting or getting a field that the kind lacks is a bug, and aborts. Unset fields are empty.
 * Each setter returns `node`. */
RrNode *rr_node(VfArena *arena, RrKind kind);
RrNode *rr_set(RrNode *node, RrField field, RrNode *child);
RrNode *rr_set_text(RrNode *node, RrField field, const char *text); /* not copied */
RrNode *rr_set_bytes(RrNode *node, RrField field, const char *text, size_t length);
RrNode *rr_set_number(RrNode *node, RrField field, gint64 number); /* flags too */
RrNode *rr_set_list(VfArena *arena, RrNode *node, RrField field, VfList children);
RrNode *rr_push(VfArena *arena, RrNode *node, RrField field, RrNode *child);

/* Whether the node's kind has that field, set or not. */
bool rr_has(const RrNode *node, RrField field);

RrNode *rr_get(const RrNode *node, RrField field);
const char *rr_get_text(const RrNode *node, RrField field);
gint64 rr_get_number(const RrNode *node, RrField field);
VfList rr_get_list(const RrNode *node, RrField field);

/* Shorthands for common nodes. A kind that docs/model.md writes as `k(x)` has x in RR_F_VALUE. */
RrNode *rr_unsupported(VfArena *arena, const char *construct);
RrNode *rr_primitive(VfArena *arena, const char *name);
RrNode *rr_ref_type(VfArena *arena, bool is_mutable, RrNode *target);

/* A Def by handle. In a node's RR_F_DEF it declares the item; anywhere else it refers to it. */
RrNode *rr_def(VfArena *arena, const void *handle);

/* A Def of another crate: start with the crate, then add the segments of its path. A segment's
 * `kind` is one of those in docs/model.md, such as "mod" or "fn". */
RrNode *rr_external(VfArena *arena, const char *krate);
RrNode *rr_add_segment(VfArena *arena, RrNode *external, const char *kind, const char *name);

/* Gives a node its local: RR_PARAM, RR_LET and RR_BINDING declare it, and RR_LOCAL uses it. */
RrNode *rr_set_local(RrNode *node, const char *name, const void *handle);

/* Returns the external Def or the placeholder for a handle that the tree doesn't declare. */
typedef RrNode *RrForeignDef(void *context, const void *handle);

/* Numbers the Defs and locals under `root`, in place; the tree is then "mapped". A Def that the
 * tree doesn't declare becomes what `foreign` returns, or a placeholder if that or `foreign` is
 * NULL. A local that nothing declares becomes a placeholder too. */
void rr_map(VfArena *arena, RrNode *root, RrForeignDef *foreign, void *context);

/* The result for a program that compiles. `root` is an RR_ROOT. */
RrNode *rr_program(VfArena *arena, RrNode *root);

/* The result for a program that doesn't. `spans` are RrSpan pointers, which this sorts in place. */
RrNode *rr_errors(VfArena *arena, VfList spans);

/* Drops the body of every function, const and static of a mapped program, and numbers the Defs
 * that are left without gaps. */
void rr_keep_signatures(RrNode *program);

/* What a driver reports in its notes, beside its value (see docs/drivers.md). */
typedef struct {
    const char *entry;          /* as on the command line; span files are given from its folder */
    const char *partial;        /* something left out that no placeholder shows, or NULL */
    VfList unchecked;           /* more of the same */
    const char *tool, *version; /* for `meta`, or NULL */
    VfList inputs;              /* paths; the files that spans name need not be among them */
    bool renders;               /* the driver has --render */
} RrNotes;

/* Prints a mapped program and its notes (placeholders, span map). Returns the exit status. A tree
 * past the size or depth that verdictfs accepts is printed as one placeholder. */
int rr_print(const RrNode *program, const RrNotes *notes);

/* Like rr_print, but applies the options and takes a program for each of their builds. That of a
 * skipped build may be NULL. If every build is skipped, this reports the fixture as a skip. */
int rr_print_builds(const RrOptions *options, VfList programs, const char *tool,
                    const char *version);
