/* What the parts of the type parser share. It is a recursive descent parser: read_type, in ty.c,
 * picks a form by how the text starts, consumes that start, and calls the form's function. */
#pragma once

#include "ty.h"

typedef struct {
    VfArena *arena;
    const char *at;  /* the text that is left */
    int trait_depth; /* how many traits of `dyn` types enclose `at` */
} TyReader;

/* ty_reader.c: moving through the text */

/* Consumes `text` if it comes next, and says whether it did. */
bool reader_eat(TyReader *reader, const char *text);

/* Consumes `length` characters, and returns a copy of them. */
const char *reader_take(TyReader *reader, size_t length);

/* Whether the next character is one of `characters`, or the text is at its end. */
bool reader_is_at(const TyReader *reader, const char *characters);

/* Moves to the first of `stops` outside nested brackets, or to the end of the enclosing bracket. */
void reader_skip_to(TyReader *reader, const char *stops);

/* Moves past the end of the enclosing bracket. */
void reader_leave_bracket(TyReader *reader);

/* Turns `ty` into a TY_UNKNOWN that is named after the first word of `start`. */
void reader_set_unknown(TyReader *reader, Ty *ty, const char *start);

/* ty.c */

/* Appends types to `ty->args`, up to and including a closing bracket. Lifetimes are left out. */
void ty_read_list(TyReader *reader, Ty *ty);

/* ty_path.c: the forms that are a name or have a DefId */

void ty_read_path(TyReader *reader, Ty *ty);
void ty_read_impl_param(TyReader *reader, Ty *ty);
void ty_read_def_and_args(TyReader *reader, Ty *ty);
