/* What the files that print signatures share. */
#pragma once

#include "output/writer.h"
#include "signatures/signature.h"

/* NULL is `()`. */
RrNode *write_written_type(Writer *w, Node *node);
/* A node whose `target` is the type's Def, with its arguments from `first_arg` on. */
RrNode *targeting(Writer *w, RrKind kind, const Type *type, guint first_arg);
/* `value` may be NULL. */
RrNode *write_binding(Writer *w, Type *projection, Type *value);
/* The defining path of an item of the library. */
RrNode *write_external(Writer *w, const Def *def);
