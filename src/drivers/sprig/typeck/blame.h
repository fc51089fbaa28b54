/* What the files that choose the span of an error about a bound share. They follow rustc's
 * `adjust_fulfillment_error_for_expr_obligation`. */
#pragma once

#include "typeck/common.h"

/* blame_use.c: for a predicate of the item that a path, a method call or a struct literal names.
 * An empty span if sprig isn't sure of it. */
Span span_in_use(Checker *c, const Obligation *failed);
/* That of the call if the item is called by a path, else that of its name. */
Span default_span_of_use(const Cause *cause);
/* Whether a written type has the parameter outside any projection. */
bool mentions_parameter(const Type *written, const Def *parameter);

/* blame_part.c: the innermost part of an argument that the failed condition of an impl is about. */
Node *blamed_part(Checker *c, const Obligation *failed, Node *argument);
/* The value for the one field or parameter of `owner` that has the generic parameter in its type,
 * in a struct literal or a call; or NULL. `declared` is set to that type. */
Node *only_value_with(Checker *c, const Node *expr, const Def *owner, const Def *parameter,
                      const Type **declared);
