/* What the dumps of a program leave out about the standard library. We ask rustc, with small
 * programs of our own, and keep the answers in the toolchain's memo.
 *
 * A question without an answer is only noted, so that one run of rustc can answer many: use the
 * library, call library_learn, and start over if that found anything out. */
#pragma once

#include "compiler.h"
#include "memo.h"

typedef struct {
    Compiler *compiler;
    Memo *memo;
    VfList open_paths, open_arities;
} Library;

typedef struct {
    const char
        *kind; /* rustc's word: "Struct", "Trait", "AssocTy"… NULL if there is no such thing */
    const char *path; /* the defining path */
} LibraryDef;

/* What a path that is written as a type stands for. Private modules can be named. */
LibraryDef library_resolve(Library *library, const char *path);

/* The defining path of the associated type `name` of the trait or of a supertrait, or NULL. */
const char *library_associated_type(Library *library, const char *trait, const char *name);

/* How many type and const parameters the type has, or the trait besides Self, or -1. */
int library_arity(Library *library, const char *path, bool is_trait);

bool library_learn(Library *library);

/* The compiler's version, or NULL. */
const char *library_version(Library *library);
