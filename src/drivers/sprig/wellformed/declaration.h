/* What the files that check an item's signature share. A fault whose span rustc is sure to blame is
 * an error; any other abandons the check, and so is named in a placeholder. */
#pragma once

#include "traits/solve.h"

/* An item without its body, as rustc shows it. */
Span header_span(const Session *session, const Node *item);

/* Proves what has been required since the snapshot, and goes back to it. If that fails it reports
 * an error at the span, and returns false. */
bool prove_or_report(Infer *in, Snapshot since, Span span);

/* declaration.c: the rules that need no trait. */
void check_declaration(Infer *in, const Def *item);
/* coherence.c: whether the impl may exist at all. */
bool check_coherence(Infer *in, const Def *impl);
/* impls.c: the items of an impl, against those of its trait. */
void check_impl(Infer *in, const Def *impl, VfList args);

/* Each N_FIELD of a struct, a union or an enum. */
VfList all_fields(Session *session, const Node *adt);

/* bounds.c: NULL, or what rustc may reject in the item's signature. */
const char *check_signature(Program *program, const Def *item);
