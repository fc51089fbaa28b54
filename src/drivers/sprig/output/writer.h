/* What the files that build the model share. A `write_` function returns a node of the model; a
 * `push_` or `set_` function fills in the node `out`. */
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

/* How a place is used, which decides between `Index` and `IndexMut`. */
typedef enum {
    ACCESS_SHARED,
    ACCESS_MUTABLE
} Access;

static inline Access access_of(guint32 flags)
{
    if (flags & F_MUTABLE)
        return ACCESS_MUTABLE;
    return ACCESS_SHARED;
}

static inline Type *node_type(const Writer *w, const Node *node)
{
    return shallow_resolve(find_typed(w->session, node)->type);
}

/* output.c */
RrNode *placeholder(Writer *w, const char *construct);
void set_span(Writer *w, RrNode *out, const Node *node);
void set_def(Writer *w, RrNode *out, RrField field, const Def *def);
RrNode *write_text(Writer *w, const char *text, size_t length);

/* external.c: the defining path of an item of another crate. */
RrNode *write_external(Writer *w, const Def *def);

/* types.c */
RrNode *write_type(Writer *w, Type *type);
/* NULL is `()`. */
RrNode *write_written_type(Writer *w, Node *node);
/* A node of that kind whose `ty` is set. */
RrNode *write_typed(Writer *w, RrKind kind, Type *type);
/* A node whose `target` is the type's Def, with its arguments from `first_arg` on. */
RrNode *write_instance(Writer *w, RrKind kind, const Type *type, guint first_arg);
void set_type(Writer *w, RrNode *out, Type *type);
/* Sets the `target` of a path, a call or a function's type, and all that goes with it. */
void set_target(Writer *w, RrNode *out, const Def *item, VfList args);

/* generics.c */
RrNode *write_bound(Writer *w, Node *path, Type *self);
/* `value` may be NULL. */
RrNode *write_assoc_binding(Writer *w, Type *projection, Type *value);
void push_bounds(Writer *w, RrNode *out, VfList bounds, Type *self);
void push_generics(Writer *w, RrNode *out, const Node *generics);

/* items.c: NULL for an item that prints nothing. */
RrNode *write_item(Writer *w, Node *item);
void push_items(Writer *w, RrNode *out, VfList items);

/* expr.c: NULL for NULL. */
RrNode *write_expr(Writer *w, Node *expr);
void push_exprs(Writer *w, RrNode *out, RrField field, VfList exprs);
RrNode *write_place(Writer *w, Node *expr, Access access);
/* With the borrow that an operator adds to an operand of that type. */
RrNode *write_borrowed(Writer *w, Node *expr, Type *type, Access access);
/* A length, a const argument or a discriminant. */
RrNode *write_constant_body(Writer *w, Node *expr);
RrNode *write_literal(Writer *w, const Node *literal, const char *sign);
/* A node of that kind and type around one operand. */
RrNode *write_unary(Writer *w, RrKind kind, RrNode *operand, Type *type);
/* `owner` is NULL for a tuple. */
RrNode *write_field(Writer *w, RrNode *base, const Def *owner, guint index, Type *type);

/* operators.c */
RrNode *write_operator(Writer *w, Node *expr);
RrNode *write_overloaded_call(Writer *w, Node *call);
RrNode *write_deref(Writer *w, Node *expr, Access access);
RrNode *write_index(Writer *w, Node *expr, Access access);
/* A call of the method that has the name of its trait's lang item. */
RrNode *write_lang_call(Writer *w, const char *name, VfList args, RrNode *receiver, Type *result);
Type *reference_to(Writer *w, Type *type, Access access);

/* adjustments.c */
RrNode *write_adjustments(Writer *w, RrNode *expr, Type *type, VfList adjustments);
/* How a place is used, given its adjustments and the use of what they yield. */
Access access_before(VfList adjustments, Access access);

/* flow.c: blocks, branches, loops, jumps and the like. */
RrNode *write_flow(Writer *w, Node *expr);

/* pattern.c: NULL for NULL. */
RrNode *write_pattern(Writer *w, Node *pattern);
/* Whether the pattern is one binding by value, which its `let` or parameter prints itself. */
bool is_plain_binding(const Node *pattern);
void set_plain_binding(Writer *w, RrNode *out, const Node *pattern);

/* macros.c */
RrNode *write_macro(Writer *w, const Node *expr);
RrNode *write_format_args(Writer *w, const Node *expr);

/* closure.c: both leave the `ty` to their caller. */
RrNode *write_closure(Writer *w, const Node *expr);
RrNode *write_async(Writer *w, const Node *expr, RrNode *block);
