/* What the files that build the model share. */
#pragma once

#include "output/output.h"

enum {
    MAX_TYPE_NODES = 10000000
};

typedef struct {
    Program *program;
    Session *session;
    VfArena *arena;
    const char *folder;      /* the entry's */
    const char *placeholder; /* the first one written */
    gint64 types_left;
    bool wants_spans;
} Writer;

/* output.c */
RrNode *placeholder(Writer *w, const char *construct);
RrNode *located(Writer *w, RrNode *out, const Node *node);

/* types.c */
RrNode *write_type(Writer *w, Type *type);
/* Pushes args[from..to) on a field. */
void push_types(Writer *w, RrNode *out, RrField field, VfList args, guint from, guint to);
/* Sets the `target` of a path, a call or a function's type, and all that goes with it. */
RrNode *set_target(Writer *w, RrNode *out, const Def *item, VfList args);
RrNode *write_bound(Writer *w, Node *path, Type *self);
void push_bounds(Writer *w, RrNode *out, VfList bounds, Type *self);
void write_generics(Writer *w, RrNode *out, const Node *generics);

/* items.c: NULL for an item that prints nothing. */
RrNode *write_item(Writer *w, Node *item);
void push_items(Writer *w, RrNode *out, VfList items);

/* expr.c */
RrNode *write_expr(Writer *w, Node *expr);
/* A length, a const argument or a discriminant. */
RrNode *write_constant_body(Writer *w, Node *expr);
/* The same as write_expr for a place that is used mutably, or not. */
RrNode *write_place(Writer *w, Node *expr, bool mutably);
/* With the borrow that an operator adds to an operand of that type. */
RrNode *write_borrowed(Writer *w, Node *expr, Type *type, bool mutably);
RrNode *write_literal(Writer *w, const Node *literal, bool negated);
RrNode *with_type(Writer *w, RrNode *out, Type *type);
RrNode *wrapped(Writer *w, RrKind kind, RrNode *operand, Type *type);

/* operators.c */
RrNode *write_operator(Writer *w, Node *expr, bool mutably);
RrNode *with_adjustments(Writer *w, RrNode *out, Type *type, VfList adjustments);
/* Whether a place is, given its adjustments and whether what they yield is. */
bool is_used_mutably(VfList adjustments, bool mutably);

/* flow.c */
RrNode *write_flow(Writer *w, Node *expr);

/* pattern.c */
RrNode *write_pattern(Writer *w, Node *pattern);
/* Whether the pattern is one binding by value. */
bool is_plain_binding(const Node *pattern);

/* macros.c */
RrNode *write_macro(Writer *w, const Node *expr);
RrNode *write_format_args(Writer *w, const Node *expr);

/* closure.c: both leave the `ty` to their caller. */
RrNode *write_closure(Writer *w, const Node *expr);
RrNode *write_async(Writer *w, const Node *expr, RrNode *block);
