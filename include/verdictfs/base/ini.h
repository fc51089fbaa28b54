/* Splits an INI file into sections and keys. No library fits: we need line numbers, ':' in keys
 * and '#' inside quoted commands. */
#pragma once

#include "verdictfs/base/arena.h"

/* In both dialects, blanks around a line, a key and a value don't count, the first '=' ends the
 * key, and quotes and backslashes stay in the value. */
typedef enum {
    /* As in a shell, '#' starts a comment at the start of any word that is not quoted. So does ';'
     * at the start of a line. A line with a '=' is no header, so a key may be a glob like [a-c]. */
    VF_INI_CONFIG,
    /* As in GLib's key files, only a line that starts with '#' is a comment, so a value may be any
     * regular expression. */
    VF_INI_KEY_FILE,
} VfIniDialect;

typedef enum {
    VF_INI_HEADER,     /* [name] */
    VF_INI_BAD_HEADER, /* starts like a header, but isn't one */
    VF_INI_PAIR,       /* name = value */
    VF_INI_TEXT,       /* anything else */
} VfIniLineKind;

typedef struct {
    VfIniLineKind kind;
    int number;        /* from 1 */
    const char *text;  /* the whole line, without its comment */
    const char *name;  /* of a header or a pair */
    const char *value; /* of a pair */
} VfIniLine;

/* A VfIniLine for each line that is neither blank nor a comment. The caller judges what is an
 * error, and what a repeated section or key means. */
VfList vf_ini_parse(VfArena *arena, const char *text, VfIniDialect dialect);
