/* The search for an associated item by its name, among the candidates that are added to it. */
#pragma once

#include "typeck/common.h"

typedef struct {
    Checker *c;
    Symbol name;
    bool is_method; /* compare a type with that of `self`, and not with `Self` */
    VfList inherent_candidates, trait_candidates;
    const Def *private_item; /* one that was passed over */
    bool met_unstable;
    bool is_ambiguous; /* two items fit equally well, which ends the search */
} Probe;

/* Adds the items of the type's own impls. A `dyn`, or a bound on a parameter, brings its trait's
 * items along, as if they were inherent. */
void probe_add_inherent(Probe *probe, Type *type);

/* Adds the items of the traits that are in scope at this path or method call. */
void probe_add_traits(Probe *probe, const Node *node);

/* Picks the candidate that fits the type, an inherent one first. */
bool probe_pick(Probe *probe, Type *type, Member *member);

/* Reports the error, and returns a Member with no item. */
Member probe_not_found(const Probe *probe, Span name);
