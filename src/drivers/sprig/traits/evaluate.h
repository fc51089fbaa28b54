/* The values of consts. */
#pragma once

#include "signatures/signature.h"

__extension__ typedef __int128 Int128;

/* False if sprig can't work it out, or if it overflows. `type` is as written, or NULL. */
bool constant_value(Program *program, Node *expr, Type *type, Int128 *value);
/* The same as the model spells it, or NULL. */
const char *constant_text(Program *program, Node *expr, Type *type);
const char *value_text(Session *session, Int128 value);
