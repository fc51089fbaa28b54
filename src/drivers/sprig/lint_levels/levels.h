/* Which lints are errors where. sprig prints no warnings, so only a denied lint has any effect.
 * Each `name` is that of a row in known.c. */
#pragma once

#include "syntax/ast.h"

/* Reads the lint flags, and the attributes of the expanded crate. One that denies a lint that sprig
 * doesn't check makes the result partial. */
void lint_levels_read(Session *session, const Node *root);

/* If not, there is no need to look for the lint. */
bool lint_is_denied_anywhere(const Session *session, const char *name);

/* Whether an attribute on the node, or around it, turns the lint off. */
bool lint_is_allowed(const Session *session, const Node *node, const char *name);

/* rustc is sure to report the lint at this span, with the level that it has at `node`. */
void lint_report(Session *session, const Node *node, const char *name, Span span);

/* rustc may report the lint at `node`, and sprig can't tell. */
void lint_doubt(Session *session, const Node *node, const char *name);
