/* What all passes share: memory, names, source files, and what was found wrong or left undone. */
#pragma once

#include "verdictfs/base/arena.h"
#include "verdictfs/base/text.h"

#include <stdbool.h>
#include <string.h>

enum {
    MAX_NESTING = 1000,
    MAX_SYNTAX_ERRORS = 10000,
    MAX_FILE_BYTES = 64 << 20,
    MAX_SOURCE_BYTES = 256 << 20
};

/* Interned text: two symbols are equal if their pointers are. */
typedef const char *Symbol;

/* Hygiene: which expansions wrote a token, the latest first. NULL for what the user wrote. */
typedef struct Mark Mark;

/* Bytes [lo, hi) of all sources laid end to end. Empty if its ends come from different
 * expansions, and so name no one piece of text. */
typedef struct {
    guint32 lo, hi;
    const Mark *mark;
} Span;

struct Mark {
    const Mark *earlier;
    const struct Node *macro; /* its definition */
    Span call;
};

typedef struct {
    const char *path;
    const char *text; /* UTF-8, without BOM or CRLF */
    guint32 start, length;
    guint32 *characters; /* how many come before each block of the text */
    VfList lines;        /* where each starts in `text` */
} SourceFile;

typedef struct {
    const char *path;
    int line, column; /* from 1, in characters */
} Position;

typedef struct {
    Span span;
    const char *message;
} Diagnostic;

/* A lint that was found before the levels of lints are known. */
typedef struct {
    const char *name;
    const struct Node *node; /* whose level counts */
    Span span;               /* empty if rustc only may report it */
} BufferedLint;

typedef enum {
    CRATE_EITHER, /* a binary if it has a `main` */
    CRATE_BINARY,
    CRATE_LIBRARY
} CrateType;

typedef struct Library Library;

/* See syntax/node_map.h. */
typedef struct {
    VfList values; /* by a node's id */
} NodeMap;

/* Name resolution's results: see def/resolutions.h. */
typedef struct {
    NodeMap defs, owners, traits;
} Resolutions;

/* A crate that is in scope without `extern crate`. */
typedef struct {
    Symbol name, crate;
} ExternName;

/* A lint's level from the command line, such as `--deny=unused`. */
typedef struct {
    const char *level; /* allow, warn, force-warn, deny or forbid */
    const char *name;  /* of a lint or a group, with underscores */
} LintFlag;

typedef struct {
    VfArena *arena;
    GHashTable *symbols;
    int edition;
    const char *crate_name;
    VfList cfgs;        /* all that hold, the target's too: `unix`, `feature="std"` */
    VfList environment; /* changes to our own, for `env!`: "NAME=VALUE", or "NAME" to unset */
    VfList lint_flags;  /* LintFlag, in the order given */
    CrateType crate_type;
    Library *library;
    VfList extern_names;
    struct Def *root; /* the crate's; blank until names are resolved */
    guint32 node_count;
    Resolutions resolutions;
    NodeMap typed; /* type checking's results: see types/program.h */
    bool no_std;
    bool is_proc_macro;    /* a library that exports procedural macros */
    bool signatures_only;  /* bodies are not printed */
    bool makes_snapshot;   /* the crates are the library's, so nothing in them is an error */
    bool allows_features;  /* `#![feature]` is no error */
    bool may_use_features; /* so, and the crate root mentions it */
    VfList buffered_lints; /* BufferedLint */
    VfList files;          /* SourceFile */
    VfList errors;         /* Diagnostic */
    VfList late_errors;    /* those that rustc looks for only in a program with no other */
    VfList gate_errors;    /* uses of unstable features, which validation reports */
    guint syntax_errors;   /* how many of `errors`, from the first, are sure whatever follows */
    bool lost_syntax;      /* recovery dropped code, so a later error may be only an echo */
    bool is_aborted;       /* rustc stops at the errors so far; `gave_up` is set too */
    /* Set when sprig can say nothing of the crate as a whole: the construct that stopped it. */
    const char *gave_up;
    /* Something that prints nothing, but that rustc may reject and sprig could not check. */
    const char *unchecked;
    /* A whole pass of rustc's that sprig lacks. The notes name it, and the program is printed as it
     * is, since the pass can only reject it. */
    const char *missing_pass;
    bool names_itself;              /* it has `#![crate_name]` */
    bool lints_are_capped;          /* no lint is an error */
    struct LintLevels *lint_levels; /* see lint_levels/levels.h */
} Session;

Session *session_new(int edition);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

Symbol intern_bytes(Session *session, const char *text, size_t length);
Symbol intern(Session *session, const char *text);

/* NULL and `error` if the file can't be read. Its text may still be other than UTF-8. */
const SourceFile *session_load(Session *session, const char *path, GError **error);
/* The source from that offset to the end of its file. */
const char *session_text(const Session *session, guint32 offset);
Position session_position(const Session *session, guint32 offset);

/* Records an error that rustc is sure to report at this span. */
void session_error(Session *session, Span span, const char *message);
/* The same for a span that is meant to be empty. */
void session_error_at_point(Session *session, Span point, const char *message);
void session_late_error(Session *session, Span span, const char *message);
/* The same for the lexer and parser, whose spans may be a point between two characters. */
void session_syntax_error(Session *session, Span span, const char *message);
/* An error that stands whatever sprig fails to check after it. */
void session_sure_error(Session *session, Span span, const char *message);
void session_gate_error(Session *session, Span span, const char *message);
void session_buffer_lint(Session *session, const struct Node *node, const char *name, Span span);
/* Ends compilation as rustc does at a fatal error. */
void session_abort(Session *session);
/* Call once after all passes. Drops the errors that can't be trusted after a syntax error, and
 * returns whether there are errors to print although sprig gave up. */
bool session_settle_errors(Session *session);
/* Each keeps the first construct that it is given. */
void session_give_up(Session *session, const char *construct);
void session_leave_unchecked(Session *session, const char *construct);

/* `value` is NULL for a cfg that is only a name. */
bool has_given_cfg(const Session *session, const char *name, const char *value);

/* The empty span just after it. */
Span span_end(Span span);
Span span_between(Span first, Span last);
Span span_join(Span first, Span last);
/* The macro call that `span` comes from, among the code of that mark; or else `span`. */
Span span_within(Span span, const Mark *mark);

/* The same elements; a push to it leaves the original as it is. */
static inline VfList list_copy(VfList list)
{
    return (VfList){.at = list.at, .len = list.len, .capacity = list.len};
}

static inline bool same_text(const char *a, const char *b)
{
    return a && a[0] == b[0] && strcmp(a, b) == 0;
}
