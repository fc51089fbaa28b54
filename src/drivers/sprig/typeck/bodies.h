/* The expressions that rest on the standard library, and closures. */
#pragma once

#include "typeck/trait_uses.h"

/* body.c. Both abandon the body if the library has no such item. */
const Def *standard_item(Checker *c, const char *path);
/* With `argument` first if there is one, and defaults for the rest. */
Type *standard_type(Checker *c, const char *path, Type *argument);

/* An expression of that type, for a value that a macro or an operator makes out of sight. */
Node *synthetic_expr(Checker *c, const Node *origin, Type *type);
/* branches.c: the type of a hidden `match` whose one arm with a value has that type. */
Type *as_branch(Checker *c, const Node *origin, Type *type, Expected expected);

Check check_for;
Check check_macro, check_format_args;
Check check_range, check_try, check_await;
Check check_closure, check_async_block;

/* blocks.c: a block, whatever its flags. */
Check check_plain_block;
/* branches.c: the operand of a `match`, and the patterns of its arms. */
void check_scrutinee(Checker *c, Node *scrutinee, VfList arms);
/* expr.c: the one type that the elements are coerced to. */
Type *check_elements(Checker *c, VfList elements, Type *wanted);

/* closure.c: gives the closures and `async` blocks in the body their indices. */
void number_closures(Checker *c, const Node *body);

/* closure_uses.c: the places outside a closure that its body uses, as Places, in order. */
VfList outer_uses(Checker *c, Node *closure);
/* captures.c: decides what a closure or `async` block captures, and a closure's kind. */
void infer_captures(Checker *c, Node *closure, VfList uses);

static inline Type *place_type(const Place *place, guint steps)
{
    return shallow_resolve(steps ? ((Projection *)place->projections.at[steps - 1])->type
                                 : place->variable->type);
}

/* captures.c: the place's own type, or that of a reference to it. */
Type *captured_type(Checker *c, const Place *place);
