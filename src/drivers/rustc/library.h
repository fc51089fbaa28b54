/* Facts about the standard library that the dumps of a program leave out. We get them by compiling
 * probes, which are small programs of our own, and keep the answers in the toolchain's memo.
 *
 * Questions are batched, so that one run of rustc answers many. A look-up that the memo can't
 * answer returns "unknown" and is queued. So a caller does its work, calls library_learn, and
 * starts over if that returns true. */
#pragma once

#include "compiler.h"
#include "memo.h"

typedef struct {
    Compiler *compiler;
    Memo *memo;
    /* The questions that wait for library_learn, as strings. */
    VfList queued_paths;
    VfList queued_arities;
} Library;

typedef struct {
    const char *kind; /* rustc's DefKind: "Struct", "Trait", "AssocTy"… */
    const char *path; /* where it is defined, as opposed to re-exported */
} LibraryDef;

/* Resolves a path in the type namespace. It may go through private modules. Both fields of the
 * result are NULL if the path names nothing or the answer isn't known yet. */
LibraryDef library_resolve(Library *library, const char *path);

/* The defining path of the associated type `name` of the trait or of a supertrait, or NULL. */
const char *library_associated_type(Library *library, const char *trait, const char *name);

/* How many type and const parameters the type has, or the trait besides Self, or -1. */
int library_arity(Library *library, const char *path, bool is_trait);

/* Runs rustc on the queued questions. Returns whether any got an answer. */
bool library_learn(Library *library);

/* The compiler's version, or NULL. */
const char *library_version(Library *library);
