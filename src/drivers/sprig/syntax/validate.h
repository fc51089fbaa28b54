/* The rules of syntax that hold only for code that `cfg` keeps: rustc's AST validation, and its
 * feature gates. */
#pragma once

#include "syntax/ast.h"

/* Reports what the expanded crate breaks, and replaces the nodes that later passes can't take. */
void validate_crate(Session *session, Node *root);

/* The rest is shared by the validate*.c files. */

/* Reports an error after which the item is checked as well as it can be. */
void reject_item(Session *session, Node *item, Span span, const char *message);
/* The same for an item that needs a feature. */
void gate_item(Session *session, Node *item, Span span, const char *message);
/* The first `word` in the item's text before its name, or an empty span. */
Span qualifier_span(const Session *session, const Node *item, const char *word);
/* From the first of the nodes to the last. */
Span list_span(VfList nodes);

void validate_item(Session *session, Node *item, const Node *owner);
void validate_fn_pointer(Session *session, Node *type);
