/* Expands one macro call. The resolver says which macro it is, and what becomes of the output. */
#pragma once

#include "def/resolutions.h"
#include "syntax/parse.h"

enum {
    MAX_MACRO_TOKENS = 4000000,
    MAX_MATCH_STEPS = 20000000
};

/* What the macro calls of one crate share. */
typedef struct {
    Session *session;
    const char *root_folder; /* that of the crate's first file */
    NodeMap macros;          /* a definition's Macro */

    /* A budget, so that expansion ends however the macros recurse. */
    gint64 tokens_left, steps_left;

    /* A call has failed in a way after which rustc runs no later pass. */
    bool has_fatal_error;

    /* `concat!` and a few more need an operand's expansion at once. Returns that, or NULL. */
    Node *(*expand_eagerly)(void *resolver, Node *operand);
    void *resolver;
} Expander;

typedef struct {
    const Node *node;
    const Def *macro;
    Syntax syntax;    /* what the output must be */
    const Def *scope; /* the module or block around it */
} MacroCall;

/* With neither `output` nor `unsupported`, the call is in error, and that has been reported. */
typedef struct {
    Node *output;            /* the macro calls inside it are not expanded */
    const char *unsupported; /* the construct that sprig can't expand */
    const char *file;        /* the one that `include!` took the output from */
} Expansion;

Expansion expand_call(Expander *x, const MacroCall *call);

/* Reports what is wrong with a `macro_rules!`, whether or not it is ever called. */
void check_macro_rules(Expander *x, const Node *definition);

/* What stands for a call that is in error: syntax that causes no more errors. */
Node *error_output(Session *session, Syntax syntax, Span span);
bool is_error_output(const Session *session, const Node *node);

Node *single_segment_path(Session *session, Ident name, Span span);

/* The item that rustc adds to a crate of procedural macros, whose root has these items. NULL if an
 * attribute is malformed. */
Node *proc_macro_harness(Session *session, VfList items, Span span);

/* Turns an assignment to a tuple, an array or a struct into a block. Leaves any other as it is. */
void expand_destructuring(Session *session, Node *assignment);
