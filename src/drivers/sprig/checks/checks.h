/* The checks on a body that has its types and no error. */
#pragma once

#include "typeck/checker.h"

/* Runs them all. */
void check_typed_body(Checker *c, Node *body);

/* matches.c: patterns must cover every value. */
void check_matches(Checker *c, Node *body);

/* constants.c: a const in a pattern must have a structural type, and a range must hold a value. */
void check_constant_patterns(Checker *c, Node *body);

/* unreachable.c */
void check_unreachable_code(Checker *c, Node *body);

/* transmute.c */
void check_transmutes(Checker *c, Node *body);

/* unsafety.c: unsafe operations need `unsafe`. */
void check_unsafety(Checker *c, Node *body);

/* constness.c: a const may call only what is const. */
void check_constness(Checker *c, Node *body);

/* Whether the body is a function's, and not that of a const, a static or a length. */
bool is_function_body(const Checker *c);

/* The statements, expressions and patterns directly under a node that belong to its body: those
 * in a type, a length or an inner item have a body of their own. */
typedef void Visitor(Checker *c, Node *node);
void visit_children(Checker *c, Node *node, Visitor *visit);

/* The TY_FN_DEF or TY_FN_POINTER that the node calls, or NULL if it is no call. */
Type *callee_type(Checker *c, const Node *node);
