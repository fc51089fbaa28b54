/* The values of consts: an interpreter for typed bodies. It knows integers, `bool`, `char`, tuples,
 * arrays, structs, enums and references to them, and gives up on anything else. */
#pragma once

#include "signatures/signature.h"

__extension__ typedef __int128 Int128;

/* A step is an expression, a pattern, or one element that is copied. */
enum {
    MAX_STEPS_OF_A_CONST = 1000000,
    MAX_CONST_STEPS = 10000000 /* in a crate */
};

/* Each of these reports a panic, an overflow or a cycle, once. */

/* Of an anonymous const whose `type` is as written. False if sprig can't work it out. */
bool constant_value(Program *program, Node *expr, Type *type, Int128 *value);
/* The same as the model spells it, or NULL. */
const char *constant_text(Program *program, Node *expr, Type *type);
/* The same for a const item with these arguments. */
bool const_item_value(Program *program, const Def *item, VfList args, Int128 *value);
/* Evaluates a const or a static that nothing may use, as rustc does. */
void check_const_item(Program *program, const Def *item);

typedef struct {
    guint64 size, align;
} Layout;

/* False if sprig can't work it out. */
bool find_layout(Program *program, Type *type, Layout *layout);

const char *value_text(Session *session, Int128 value);
