/* What the interpreter's files share. It gives up by abandon(). */
#pragma once

#include "consteval/consteval.h"
#include "traits/solve.h"

typedef enum {
    VALUE_OPAQUE, /* not initialised, or of a kind that the interpreter only passes around */
    VALUE_SCALAR,
    VALUE_AGGREGATE, /* a tuple, array, slice, `str`, struct or variant */
    VALUE_REFERENCE
} ValueKind;

/* A pointer to one is a place. */
typedef struct Value {
    ValueKind kind;
    guint count;        /* of `fields` */
    const Def *variant; /* or struct */
    struct Value *fields;
    struct Value *target; /* of a reference */
    guint64 low, high;    /* see scalar_of() */
} Value;

/* Where a `break`, `continue` or `return` goes. */
typedef struct JumpTarget {
    struct JumpTarget *outer;
    jmp_buf jump;
    bool continues;
    Value value;
} JumpTarget;

typedef struct Frame {
    struct Frame *caller;
    const Node *call; /* NULL in the frame of a const */
    VfList args;      /* generic ones */
    VfList locals;
    JumpTarget *breakable, *function;
} Frame;

typedef struct {
    Infer *in;
    Program *program;
    Session *session;
    Frame *frame;
    VfList constants; /* those that are being evaluated, the innermost last */
    gint64 steps_left;
} Machine;

/* constants.c */

void spend_steps(Machine *m, guint64 count);
G_NORETURN void give_up(Machine *m);
/* The const fails at that node, or at the call that led to it. */
G_NORETURN void fail_at(Machine *m, const Node *node, const char *message);
/* The place that holds a const's or a static's value. `use` names it. */
Value *item_value(Machine *m, const Def *item, VfList args, const Node *use);
Int128 discriminant_of(Machine *m, const Def *variant);
/* Gives up unless the item's body has its types and no error. */
void require_sound_body(Machine *m, const Def *item);

/* expr.c */

/* The value of the expression, after its adjustments. */
Value evaluate(Machine *m, Node *expr);
/* The same as a place. That of a value is a temporary. */
Value *evaluate_place(Machine *m, Node *expr);
bool evaluate_condition(Machine *m, Node *expr);
Value copy_value(Machine *m, const Value *value);
Value *temporary(Machine *m, Value value);
Value aggregate(Machine *m, const Def *variant, guint64 count);
Value *referent(Machine *m, const Value *reference);
/* With the frame's arguments put in. */
Type *concrete(Machine *m, Type *type);
VfList concrete_args(Machine *m, VfList args);

/* flow.c: blocks, branches, loops, jumps and the macros that panic. */
Value evaluate_flow(Machine *m, Node *expr);
/* Runs the body of the current frame, which `return` may leave. */
Value evaluate_function_body(Machine *m, Node *body);

/* pattern.c */

/* Binds the pattern's variables as far as it matches. */
bool matches(Machine *m, Node *pattern, Value *place);
/* Adds the variable to the frame if it is not there yet. */
Value *local_place(Machine *m, const Def *variable);

/* calls.c */
Value evaluate_call(Machine *m, Node *call);

/* integers.c: a signed value is sign-extended, and a `u128` is kept as its bits. */

Value scalar(Int128 number);
Int128 scalar_of(Machine *m, const Value *value);
/* As a cast to the integer type does. */
Int128 wrap_integer(const Type *type, Int128 number);
/* False if the operator overflows, or divides by zero. `type` is that of the left operand. */
bool apply_operator(const char *op, const Type *type, Int128 a, Int128 b, Int128 *result);
/* False for a method that isn't known, or that overflows. `b` is 0 if it has no argument. */
bool apply_integer_method(const char *name, const Type *type, Int128 a, Int128 b, Int128 *result);
/* False unless it is an integer, a byte, a `char` or a `bool`. */
bool scalar_literal(Session *session, const Token *token, Int128 *number);

/* external.c: gives up unless that body of another crate is kept, and has its types. */
void require_external_body(Machine *m, const Def *item, Node *body, Type *type);

/* layout.c */

Layout layout_of(Machine *m, Type *type);

/* fold.c: arithmetic on literals and other consts, from the syntax alone. Nothing else is known of
 * the library's consts, and most lengths need no more. `type` is as written, or NULL. */
bool fold_constant(Program *program, Node *expr, Type *type, Int128 *value);
Type *expand_aliases(Program *program, Type *type);
