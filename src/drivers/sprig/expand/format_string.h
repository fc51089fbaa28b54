/* The syntax of a format string. */
#pragma once

#include "syntax/ast.h"

/* Bytes [begin, end) of the string's value. */
typedef struct {
    size_t begin, end;
} TextRange;

typedef enum {
    REFERENCE_NONE,
    REFERENCE_NEXT,  /* `{}` and `.*` take the next argument */
    REFERENCE_INDEX, /* `{0}` and `0$` */
    REFERENCE_NAME,  /* `{x}` and `x$` */
    REFERENCE_VALUE, /* a width or precision that is a number, and no argument */
} ReferenceKind;

typedef struct {
    ReferenceKind kind;
    guint number; /* the index or the value */
    Symbol name;
    TextRange range;
} Reference;

/* A hole, or else text with its doubled braces made single. */
typedef struct {
    bool is_hole;
    const char *text;
    size_t length;

    TextRange range;
    Reference value, width, precision;
    const char *options; /* fill, alignment and flags */
    const char *type;    /* `?`, `x` and the like */
    TextRange type_range;
} FormatPiece;

typedef struct {
    VfList pieces;
    bool is_malformed;
    const char *error; /* NULL if sprig doesn't know where rustc reports the fault */
    TextRange error_range;
} FormatString;

FormatString parse_format_string(Session *session, const char *text, size_t length);

/* string_spans.c */
typedef struct {
    const Token *literal;
    size_t length;            /* of its value */
    const TextRange *origins; /* if it has escapes: for each byte of the value, its text */
} StringSource;

StringSource string_source(VfArena *arena, const Token *literal, size_t length);
/* All zeroes for a literal of another crate's macro. */
Span span_in_string(const StringSource *source, TextRange range);
