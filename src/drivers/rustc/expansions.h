/* Reads the tables that end the `expanded,hygiene` dump. Each span names a syntax context, such as
 * `#4`, and the tables say which macro call made that context. */
#pragma once

#include "verdictfs/base.h"

typedef struct Expansion {
    const char *path; /* the macro as it was called, such as "$crate::format_args" */
    const char *name; /* the last segment of the path */
    bool is_derive;
    bool is_test_harness; /* no macro, but the pass that writes the `main` of `--test` */
    bool is_macro_rules;  /* or procedural; false for one that is built into the compiler */
    bool has_call_site;   /* some of its tokens may have no hygiene */
    int call_context;     /* the syntax context of the call */
} Expansion;

/* Whether it is of a procedural macro, of any of the three kinds. */
bool is_procedural(const Expansion *expansion);

/* The Expansion of each syntax context, by its number: NULL for one that no macro call of this
 * crate made. The list is empty if the text has no tables. */
VfList expansions_read(VfArena *arena, const char *text);
