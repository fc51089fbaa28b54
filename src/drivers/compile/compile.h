/* verdictfs-compile: does a language's real toolchain accept this code? */
#pragma once

#include "verdictfs/base.h"

enum {
    MAX_CODE_SIZE = 256 << 20
};

extern const char LANGUAGES_INI[], TEMPLATE_INI[];

/* languages.c: the table. Lists of words end with NULL. */

typedef struct {
    const char *name;
    const char **extensions; /* without dots; the copy that is checked gets the first */
    VfList checks;           /* lists of words, in order of preference */
    const char **env;        /* NAME=VALUE; the list may be NULL */

    /* Valid regular expressions, or NULL. */
    const char *require; /* code that doesn't match is refused */
    const char *rename;  /* its first group finds the name that the tool wants the file to have */
    const char *noise;   /* lines of the tool's message to leave out */
    const char *broken;  /* a message that tells of the tool's own failure */
} Language;

/* Each adds to a list of Language. A section for a language that is in the list already changes
 * only the keys that it sets. `origin` names the text in errors. */
bool languages_parse(VfArena *arena, VfList *table, const char *origin, const char *text,
                     GError **error);
bool languages_load(VfArena *arena, VfList *table, const char *path, GError **error);

const Language *language_named(const VfList *table, const char *name, GError **error);
const Language *language_of_file(const VfList *table, const char *path, GError **error);

/* code.c: what is checked. */

typedef struct {
    const char *fixture;           /* its name in a rejection */
    const char *path;              /* the user's file; NULL if the code was generated */
    const char *const *companions; /* files at or below the folder of `path`; may be NULL */
    GString *text;
} Code;

/* Runs the generator and takes what it prints, or the file `output` if that is not NULL. Returns 0,
 * or the driver's exit status once it has said why there is no code. */
int code_generate(Code *code, const char *const *generator, const char *output);

/* Copies the code into `folder` under `name`, with its companions around it. */
bool code_copy(const Code *code, const char *folder, const char *name, GError **error);

/* toolchain.c: running a check. */

typedef struct {
    const char *const *words; /* one of the language's checks */
    const char *program;      /* absolute */
} Tool;

typedef struct {
    bool is_accepted;
    const char *file; /* what the message calls the code */
    GString *message; /* with no scratch path in it; the caller frees it */
} CheckResult;

/* The first of the language's checks whose program is installed. */
bool tool_find(VfArena *arena, const Language *language, Tool *tool);

/* The programs of all its checks, for a message: "csc or mcs". */
char *tool_names(const Language *language);

/* False means that the tool gave no answer: it couldn't start, or it crashed. */
bool tool_check(VfArena *arena, const Tool *tool, const Language *language, const Code *code,
                CheckResult *result, GError **error);

/* rejection.c: the result for code that was refused. */

GString *rejection_value(const Language *language, const Tool *tool, const Code *code,
                         const CheckResult *result);

/* Marks the result as partial, and gives the position of the first error if the code is a
 * user's file. */
GString *rejection_notes(const Code *code, const CheckResult *result);
