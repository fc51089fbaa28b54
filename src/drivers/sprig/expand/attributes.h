/* Conditional compilation, and the other attributes that the language builds in. */
#pragma once

#include "syntax/ast.h"

/* Applies `cfg_attr`, and returns whether `cfg` keeps the node. The target is the machine that
 * sprig was built for, with no optimisation. Gives up on an attribute that it doesn't know. */
bool configure(Session *session, Node *node);

/* Whether the operand of `cfg` holds. */
bool cfg_holds(Session *session, TokenRange operand);

/* The text of `#[name = "text"]`, or NULL. */
const char *attribute_value(Session *session, const Node *node, const char *name);

/* What stands between the parentheses of `#[name(…)]`. */
TokenRange attribute_arguments(const Node *attribute);

/* Splits at the next comma outside brackets. */
TokenRange take_argument(TokenRange *rest);

/* builtin.c: gives up on an attribute that sprig doesn't know, and doubts one that is misused. */
void check_attribute(Session *session, const Node *attribute, const Node *owner);
