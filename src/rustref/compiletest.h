/* The parts of the directive reader. Lists of words are strings, with a space after each word. */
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

/* A listed word that ends in `*` stands for all that start so. */
bool rr_is_listed(const char *word, const char *list);

/* Adds to a list that only a whole compiler can honour. */
void rr_need_more(const Directive *directive, VfList *list, const void *item);
