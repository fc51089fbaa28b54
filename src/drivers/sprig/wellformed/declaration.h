/* What the files that check an item's signature share. A fault whose span rustc is sure to blame is
 * an error; any other abandons the check, and so is named in a placeholder. */
#pragma once

#include "traits/solve.h"

/* report.c */

/* An item without its body, as rustc shows it. */
Span header_span(const Session *session, const Node *item);
/* A generic parameter without its bounds and its default. */
Span parameter_span(const Node *parameter);
/* Abandons the check if the span is not known. */
void report_or_abandon(Infer *in, Span span, const char *message);
/* Proves what has been required since the snapshot, and goes back to it. If that fails it reports
 * an error at the span, and returns false. */
bool prove_or_report(Infer *in, Snapshot since, Span span);

/* declaration.c: the rules that need no trait. */
void check_declaration(Infer *in, const Def *item);
/* parameters.c: the order, types and uses of the item's generic parameters. */
void check_generic_parameters(Infer *in, const Def *item);
/* coherence.c: whether the impl may exist at all. */
bool check_coherence(Infer *in, const Def *impl);
/* impls.c: the items of an impl, against those of its trait. */
void check_impl(Infer *in, const Def *impl, VfList args);

/* bounds.c: NULL, or what rustc may reject in the item's signature. */
const char *check_signature(Program *program, const Def *item);
/* entry.c */
void check_main(Program *program, const Def *entry);
