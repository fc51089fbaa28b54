/* What the files that check a body share. The order in which they check and coerce is the
 * language's own: it decides which coercions apply, and where an error is blamed. */
#pragma once

#include "traits/solve.h"

/* The type that the context wants, if any. A `hint` guides literals, and is not coerced to. */
typedef struct {
    Type *type;
    bool hint;
} Expected;

#define ANY_TYPE ((Expected){0})

/* The one type that several branches are coerced to. */
typedef struct {
    Type *type;
    guint count;
    VfList branches;
    bool is_wanted; /* by the context, so that a branch that doesn't fit is to blame */
} CoerceMany;

/* A loop or a labelled block. */
typedef struct Breakable {
    struct Breakable *outer;
    const Node *node;
    CoerceMany values; /* of its `break`s, and a block's own */
    bool may_break, in_condition;
} Breakable;

typedef struct Checker {
    Infer *in;
    Session *session;
    Program *program;
    const Def *item;
    VfList own_args;
    const Node *body;
    Type *constant;        /* the type of a body that is no item's: a length, say */
    Type *declared_result; /* NULL outside a function */
    CoerceMany result;
    Breakable *breakable;
    bool diverges; /* the code so far never gets here */
    bool has_errors, is_async;
    bool in_plain_let; /* in the pattern of a `let` with no `else` */
    guint closure_depth;
    VfList closures;       /* and `async` blocks, inner ones first */
    VfList failed_bounds;  /* see blame.c */
    bool has_bounded_hole; /* it has a type such as `S<_>`, whose bounds may help rustc to infer */
    VfList checked;        /* the nodes that have a type */
} Checker;

/* body.c */
Type *record_type(Checker *c, Node *node, Type *type);
/* Reports an error, and returns TY_ERROR. */
Type *report(Checker *c, Span span, const char *message);
Type *error_type(Checker *c);
bool has_error(Checker *c, Type *type);
/* Whether the body so far has an error, or uses something that has one. */
bool is_tainted(Checker *c);
Type *body_type(Checker *c, Node *written);
/* What is known of a type after the pending predicates have had their say. */
Type *resolve_with_obligations(Checker *c, Type *type);
/* The same where a variable won't do. */
Type *structurally_resolve(Checker *c, Type *type);
/* The same for the type of that expression, which is blamed if no better place is found. */
Type *structurally_resolve_at(Checker *c, Type *type, const Node *expr);
/* NULL, or why the body could not be checked. */
const char *check_body(Program *program, const Def *item, Node *body);

const char *check_anonymous(Program *program, Node *body, Type *type);

/* coerce.c */
void adjust(Checker *c, Node *expr, AdjustmentKind kind, Type *type);
Type *adjusted_type(const Session *session, Node *expr);
/* The type behind one more `*`, or NULL. */
Type *autoderef(Checker *c, Type *type);
void adjust_derefs(Checker *c, Node *expr, guint steps);
bool try_coerce(Checker *c, Node *expr, Type *target);
/* These report a mismatch. They return the target, or TY_ERROR if the expression had one. */
Type *coerce(Checker *c, Node *expr, Type *target);
Type *check_coerced(Checker *c, Node *expr, Type *target);
Type *check_exactly(Checker *c, Node *expr, Type *target);
Type *mismatch(Checker *c, Span span);

/* coerce_many.c */
CoerceMany coerce_many_new(Checker *c, Expected expected);
void coerce_branch(Checker *c, CoerceMany *many, Node *expr, Span blamed);
Type *coerce_many_complete(Checker *c, const CoerceMany *many);

/* expr.c */
Type *check_expr(Checker *c, Node *expr, Expected expected);
bool is_place(const Session *session, const Node *expr);

/* Each of these checks the kind of expression that it is named for. */
typedef Type *Check(Checker *c, Node *expr, Expected expected);
Check check_literal;
Check check_block;
Check check_if, check_let_condition, check_match;
Check check_loop, check_while, check_jump, check_return;
Check check_name, check_call, check_method_call;
Check check_struct_literal, check_field;
Check check_unary, check_binary, check_logical, check_assignment, check_compound_assignment;
Check check_cast;

/* loops.c: a function's body, or the operand of `return`. */
void check_returned(Checker *c, Node *value);

/* What waits until the types are final. */
void finish_literal(Checker *c, const Node *literal, const Node *negation);
void finish_cast(Checker *c, Node *cast);

/* value.c: gives the node the `target` and `args` that its path names, and returns its type. */
Type *check_value_path(Checker *c, Node *node);
/* The same for a struct, union or variant before braces. */
Type *check_struct_path(Checker *c, Node *node);
/* Completes the arguments of `item` from those of a path segment or a method call, which may be
 * NULL, and requires its predicates. */
void use_item(Checker *c, Node *node, const Def *item, VfList inherited, const Node *segment);
/* The TY_FN_POINTER of a function or constructor. */
Type *signature_of(Checker *c, const Def *function, VfList args);

/* arguments.c: `inputs` as they would be if `result` were the expected type. It decides nothing. */
Type *guided_by(Checker *c, Type *inputs, Type *result, Expected expected);

/* fields.c */
Type *field_type(Checker *c, const Def *field, const Type *adt);
/* The field that a literal or a pattern names, or NULL if there is none or it was `seen`. */
const Def *named_field(Checker *c, const Def *owner, Node *node, bool *seen);

/* probe.c, method.c: a method or another associated item, with the arguments of its impl or trait.
 */
typedef struct {
    const Def *item;
    VfList args;
} Member;

Member find_associated(Checker *c, const Node *path, Type *self);
/* Adjusts the receiver too. */
Member find_method(Checker *c, Node *call);

/* pattern.c */
void check_pattern(Checker *c, Node *pattern, Type *type);
bool binds_by_reference(const Node *pattern);
