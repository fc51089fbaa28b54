/* The parts of the directive reader. Lists of words are strings, for vf_is_one_of. */
#pragma once

#include "verdictfs/rustref/directives.h"

typedef struct {
    VfArena *arena;
    RrBuild *build;
    const char *text;  /* all after `//@` and its revisions */
    const char *name;  /* its first word */
    const char *value; /* what follows a colon, or "" */
} Directive;

/* Each handler returns NULL, or why the directive makes a skip. */
const char *rr_apply_flags(const Directive *directive);
const char *rr_apply_ignore(const Directive *directive);
const char *rr_apply_only(const Directive *directive);
const char *rr_apply_needs(const Directive *directive);

/* Adds to a list that only a whole compiler can honour. */
void rr_need_more(const Directive *directive, VfList *list, const void *item);
