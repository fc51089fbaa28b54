/* The predicates whose proof has been started, so that it isn't started again: that of a chain of
 * iterator adapters would else double with each one. A roll-back forgets those that it undoes. */
#pragma once

#include "types/infer.h"

/* Of a TY_EQUALS only the projection counts. */
guint proof_hash(const Type *predicate);
Type *recall_proof(Infer *in, Type *predicate, guint hash);
void remember_proof(Infer *in, Type *predicate, guint hash);
void forget_proofs(Infer *in, guint kept);
