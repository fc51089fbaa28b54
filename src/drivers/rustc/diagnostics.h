/* Reads what rustc reports under --error-format=json. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    const char *file;
    guint line, column, end_line, end_column;
} DiagnosticSpan;

typedef struct {
    bool is_error;
    const char *code;     /* "E0601", a lint's name, or "" */
    const char *message;  /* its first line */
    const char *rendered; /* all of it, as rustc shows it to people */
    VfList spans;         /* a DiagnosticSpan for each primary span */
} Diagnostic;

/* A list of Diagnostic. A line that is not JSON, as in a crash, is one with only `rendered`. */
VfList diagnostics_read(VfArena *arena, const GString *text);

/* NULL if none of them is an error. */
const Diagnostic *diagnostics_first_error(VfList diagnostics);

bool diagnostics_have_code(VfList diagnostics, const char *code);

/* Prints them on stderr, without the paths of the toolchain and of the `scratch` folder. */
void diagnostics_show(VfList diagnostics, const char *scratch);

/* For a source file of the standard library, returns its path from "library/" on. Else NULL. */
const char *library_file(const char *path, size_t length);
