/* What the files that check patterns share. A `mode` is the default binding mode: 0 to move, else
 * F_BY_REF, perhaps with F_MUTABLE. */
#pragma once

#include "typeck/common.h"

/* Checks a pattern against the type of what it matches. */
typedef void PatternCheck(Checker *c, Node *pattern, Type *type, guint32 mode);

/* pattern.c: any kind of pattern. */
PatternCheck check_in_mode;

/* Reports a mismatch, unless the matched type has an error already. */
void demand_pattern_type(Checker *c, const Node *pattern, Type *matched, Type *found);

/* After an error, gives the bindings inside a type that draws no more. */
void skip_subpatterns(Checker *c, const Node *pattern);

/* Reports the error, unless the matched type has one already, and skips the parts. */
void reject_pattern(Checker *c, const Node *pattern, Type *matched, const char *message);

/* pattern_parts.c */
PatternCheck check_tuple_pattern, check_tuple_struct_pattern, check_struct_pattern;
PatternCheck check_slice_pattern;

/* pattern_values.c */
PatternCheck check_path_pattern, check_value_pattern;
