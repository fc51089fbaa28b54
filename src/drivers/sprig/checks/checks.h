/* The checks on a body that has its types. */
#pragma once

#include "typeck/checker.h"

/* empty.c: where it can't tell, it sets `coverage_in_doubt`. */
bool has_no_value(Checker *c, const Type *type);

/* exhaustive.c */
void require_exhaustive(Checker *c, Type *type, VfList patterns, Span blamed);

/* rules.c */
void check_rules(Checker *c, Node *body);
