/* What the files that replace macro calls share. */
#pragma once

#include "expand/attributes.h"
#include "expand/expand.h"
#include "expand/macro.h"
#include "expand/modules.h"
#include "syntax/parse.h"

/* A module or a block, as far as macros are concerned. */
typedef struct MacroScope {
    struct MacroScope *outer;
    const Node *node;
    VfList modules, imports, globs;
} MacroScope;

typedef struct {
    Session *session;
    MacroContext macros;
    GHashTable *in_scope, *exported; /* Symbol, or another crate's Def, to Macro */
    GHashTable *imported;            /* the names that any `use` binds */
    VfList crates;                   /* the `extern crate` items so far */
    VfList definitions;
    const ModulePlace *place;
    MacroScope *scope;
    int depth, macro_depth;
    bool has_no_std;
} Expander;

/* expand.c */
Node *expand_one(Expander *x, Node *node, Syntax syntax);

/* lookup.c. A name is that of one of the program's macros, or else may be the library's. */
typedef struct {
    const Macro *macro;
    Symbol standard;
} FoundMacro;
FoundMacro find_macro(Expander *x, const Node *path);
void enter_macro_scope(Expander *x, const Node *node);
void note_macro_imports(Expander *x, const Node *use);
/* Those that can be seen before anything is expanded, since a call may come first. */
void find_exported_macros(Expander *x, const Node *node, int depth);

/* A call of a standard macro, while its operands are read. */
typedef struct {
    Expander *x;
    Session *session;
    Symbol name;
    Span span;
    TokenRange rest;
    bool is_of_core;
} Call;

/* standard.c: all of these return NULL for a call that sprig can't expand. */
Node *expand_standard(Expander *x, Symbol name, const Node *node, Syntax syntax);
/* The next expression, and the comma after it. */
Node *take_operand(Call *call);
/* The same, expanded. */
Node *take_expanded(Call *call);
Node *call_node(const Call *call, NodeKind kind);

static inline bool call_is_over(const Call *call)
{
    return call->rest.begin >= call->rest.end;
}

/* format.c: all the operands that are left, as an N_FORMAT_ARGS whose text ends with `ending`. */
Node *take_format(Call *call, const char *ending);
Node *format_of_text(const Call *call, const char *text);

/* literals.c: the macros that stand for a literal. */
typedef Node *Expansion(Call *call);
Expansion expand_cfg, expand_concat, expand_position, expand_module_path, expand_stringify,
    expand_included_text;
Node *expand_include(Call *call, Syntax syntax);

/* thread_local.c: a const for each name, as the `list` of a node. */
Expansion expand_thread_local;

/* destructuring.c: turns an assignment to a tuple, an array or a struct into a block. */
void expand_destructuring(Session *session, Node *assignment);
