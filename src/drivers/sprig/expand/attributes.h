/* Conditional compilation, and the other attributes that the language builds in. */
#pragma once

#include "syntax/ast.h"

/* attributes.c: reading an attribute */

/* The text of `#[name = "text"]`, or NULL. */
const char *attribute_value(Session *session, const Node *node, const char *name);
/* The text of `= "text"`, or NULL. */
const char *assigned_text(Session *session, TokenRange tokens);
/* What stands between the parentheses of `#[name(…)]`. */
TokenRange attribute_arguments(const Node *attribute);
/* Removes and returns what comes before the next comma outside brackets. */
TokenRange take_argument(TokenRange *rest);
/* What is inside the invisible delimiters around all of the tokens, if there are any. */
TokenRange without_fragments(TokenRange tokens);

/* cfg.c. The target is the machine that sprig was built for, with no optimisation. */

/* Applies `cfg_attr`, and returns whether `cfg` keeps the node. */
bool configure(Session *session, Node *node);
/* Whether the operand of `cfg` holds. */
bool cfg_holds(Session *session, TokenRange operand);

/* cfg_syntax.c: false if it reported an error in the first argument, most of them at `whole`. */
bool check_cfg(Session *session, Span whole, TokenRange arguments, bool allows_more);

/* meta.c */

/* The range must not be empty. */
Span tokens_span(TokenRange tokens);
bool has_fragments(TokenRange tokens);
void reject_attribute(Session *session, const Node *attribute);
/* For `#[name(…)]` with a built-in name. */
void check_attribute_arguments(Session *session, const Node *attribute, const Node *owner);
/* For `#[path = …]`. */
void check_attribute_value(Session *session, const Node *attribute);

/* builtin.c */

/* Whether the attribute is the language's or a tool's. Any other names a macro. */
bool is_inert_attribute(const Node *attribute);
/* Whether the name is that of one of the language's attributes. */
bool is_builtin_attribute_name(Symbol name);
bool is_tool_name(Symbol name);
/* Reports a built-in attribute that is malformed, misplaced or unstable, or leaves a placeholder.
 */
void check_attribute(Session *session, const Node *attribute, const Node *owner);
