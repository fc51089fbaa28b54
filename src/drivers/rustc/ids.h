/* The small one-line values of the dumps: ids, names and spans. */
#pragma once

#include "dump.h"

/* `DefId(2:33 ~ core[c1f1]::num::{impl#8}::pow)`. Two runs on one program give the same ids. */
typedef struct {
    bool is_local;
    int index;        /* within its crate */
    const char *path; /* "core::num::{impl#8}::pow" */
} DefId;

/* Reads the first DefId in `text`. Its path is NULL if there is none. */
DefId def_id_read(VfArena *arena, const char *text);

/* The index of the first DefId in `text` if that is of the local crate, else -1. */
int def_id_local_index(const char *text);

/* `HirId(DefId(0:10 ~ …).18)` as a key for g_direct_hash, found anywhere below the node. NULL if
 * there is none. */
gpointer hir_id_key(const Dump *node);

/* The name in an identifier, without its raw prefix and its syntax context: "fn" for `r#fn#0`. */
const char *ident_name(VfArena *arena, const Dump *ident);

/* `a.rs:2:10: 2:15 (#4)`: the file, the start, the end and the syntax context. */
typedef struct {
    const char *file; /* not terminated; NULL if the node is no span or has no location */
    size_t file_length;
    int line, column, end_line, end_column;
    int context; /* 0 for text that no macro or desugaring made */
} Span;

Span span_read(const Dump *node);

/* Whether the `span` fields of two nodes have the same lines and columns, in any syntax context. */
bool same_place(const Dump *a, const Dump *b);

/* An ABI as it is written after `extern`, such as "C-unwind" for `C { unwind: true }`. */
const char *abi_name(VfArena *arena, const char *debug_text);
