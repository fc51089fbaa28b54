/* What the files about cases share. */
#pragma once

#include "verdictfs/suite.h"

/* Not through GRegex, which has the rest of the text checked for UTF-8 again at each match. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_code, pcre2_code_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_data, pcre2_match_data_free)

/* case_pattern.c */

typedef struct {
    const char *name;
    VfList numbers;   /* PCRE2's, as pointers; several alternatives may use one name */
    bool is_expected; /* some side's `expected` names it */
} CaseGroup;

/* The `cases` key. */
struct VfCasePattern {
    const char *text;
    VfList groups;  /* CaseGroup; the first is `input`, also where the pattern lacks it */
    bool has_input; /* else `input` is the whole match */
};

/* NULL if the pattern is invalid. */
VfCasePattern *vf_case_pattern_parse(VfArena *arena, const char *text, GError **error);

/* NULL if it has none of this name. */
CaseGroup *vf_case_pattern_group(const VfCasePattern *pattern, const char *name);

/* Checks each {case:GROUP} in the value of a config's key, and notes the group that `expected`
 * names. `pattern` is NULL if the config has none. */
bool vf_note_case_variables(VfCasePattern *pattern, const char *key, const char *value,
                            GError **error);

/* A regex that reads UTF-8 must be given nothing else; the other kind reads any bytes. */
pcre2_code *vf_case_pattern_compile(const char *text, bool reads_utf8, GError **error);

/* As vf_fail, with PCRE2's words for one of its error codes. */
bool vf_fail_pcre2(GError **error, int code);

/* case_file.c */

/* A file's text, split. Immutable and reference-counted. Each fixture holds a reference. */
struct VfCaseFile {
    const VfCasePattern *pattern;
    const char *name;
    VfArena *arena;
    GString *text;       /* from vf_case_file_text */
    size_t search_start; /* these two are 0 and 1 but in a piece */
    guint first_line;
    VfList cases; /* VfCase, in the file's order */
};

/* What the pattern sees: no BOM, LF for CRLF, and a newline at the end. */
GString *vf_case_file_text(const GString *bytes);

/* `name` is the file's path for messages, and gives the parts their extension. */
VfCaseFile *vf_case_file_split(const VfCasePattern *pattern, const char *name, const GString *text,
                               GError **error);

/* Splits a piece of a file that was edited, and gives its cases no names. `start` is where the
 * search begins, and `line` is the number of the piece's first line. Takes `text` over. */
VfCaseFile *vf_case_file_split_piece(const VfCaseFile *whole, GString *text, size_t start,
                                     guint line, GError **error);

VfCaseFile *vf_case_file_ref(const VfCaseFile *file);
void vf_case_file_unref(VfCaseFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfCaseFile, vf_case_file_unref)

/* case_names.c */

/* Gives each case its name. Fails if the group `name` gives two the same. */
bool vf_name_cases(VfCaseFile *file, GError **error);
