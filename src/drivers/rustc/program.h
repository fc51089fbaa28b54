/* All that rustc says about a program that compiles. Each dump costs a run of rustc, so those that
 * many programs can do without are made when they are first asked for. */
#pragma once

#include "compiler.h"
#include "expansions.h"
#include "hir.h"
#include "mir.h"
#include "thir.h"

typedef struct {
    Compiler *compiler;
    Hir *hir;
    Thir *thir;
    Mir *mir;
    const char *failure; /* the dump or field that rustc didn't give, or NULL */

    GHashTable *macro_names; /* the names of the program's own macros */
    bool mentions_repr;      /* false only if it has no `repr` attribute */

    /* These are filled on first use, and so is `mir`. */
    bool has_contexts;
    VfList contexts;       /* the Expansion of each syntax context */
    GHashTable *ast_nodes; /* name and span → an Item with attributes, or a FormatArgs */
} Program;

/* `thir` is the output of a successful RUN_THIR. If this sets `failure`, the caller may do nothing
 * with the program but clear it. */
void program_init(Program *program, Compiler *compiler, VfOutput *thir);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* Sets `failure` if a dump has lacked a field, and no placeholder stands for that yet. */
void program_check_fields(Program *program);

/* The macro call that made the HIR node, or NULL. */
const Expansion *program_expansion(Program *program, const Dump *node);

/* If a macro of the standard library made the HIR node: the call in the program that led to it. */
const Expansion *program_library_call(Program *program, const Dump *node);

/* The AST's FormatArgs if the HIR expression is the whole of what one was lowered to, else NULL. */
const Dump *program_format_args(Program *program, const Dump *expr);

/* The MirCallees of that name at the span of the THIR node. */
VfList program_callees(Program *program, const Dump *node, const char *name);

/* The hints of the item's `repr` attributes, as strings without spaces. */
VfList program_repr(Program *program, const HirDef *item);
