/* The cases that the `cases` key finds in a file. Part of suite.h. */
#pragma once

#include "verdictfs/base.h"

/* The group that is {entry}. */
#define VF_CASE_INPUT "input"

/* The group that names a case. */
#define VF_CASE_NAME "name"

/* A run's case is in the folder whose path is that of its scratch folder with this suffix. Results
 * spell that folder as VF_CASE_FOLDER, so they hold wherever in its file the case stands. */
#define VF_CASE_FOLDER_SUFFIX ".case"
#define VF_CASE_FOLDER "$CASE"

/* A file's cases keep their own files in a folder beside it, which has its name and this suffix. */
#define VF_CASES_SUFFIX ".cases"

enum {
    VF_CASE_FILE_LIMIT = 256 << 20
};

typedef struct VfCasePattern VfCasePattern;
typedef struct VfCaseFile VfCaseFile;

/* What one named group matched. */
typedef struct {
    const char *group;
    const char *file_name; /* the group's name, and the extension of the file of cases */
    const char *text;      /* without CRs; no NUL ends it */
    size_t length;
    guint line, column;
    bool is_matched;  /* else it is empty, and stands at the start of the case */
    bool is_expected; /* some side's `expected` names it */
} VfCasePart;

/* One match. It lives as long as its fixture. */
typedef struct {
    const VfCaseFile *file;
    guint index; /* among the cases of that file */
    const char *name;
    const char *text; /* the whole match, as a part's */
    size_t length;
    guint line;
    const VfCasePart *parts; /* the first is `input`: that group, or else the whole match */
    guint part_count;
} VfCase;

/* NULL if the pattern has no such group. */
const VfCasePart *vf_case_part(const VfCase *test_case, const char *group);

/* Whether `bless` may change the part. */
bool vf_case_part_holds_expected(const VfCase *test_case, const VfCasePart *part);

bool vf_case_part_is_within(const VfCasePart *inner, const VfCasePart *outer);

/* The text of a file that holds just this case. */
GString *vf_case_as_file(const VfCase *test_case);

/* Folds in where the case and its parts stand. */
void vf_case_add_place(const VfCase *test_case, VfHash *hash);

char *vf_case_folder(const char *scratch);

/* Where a run with this scratch folder finds the part. With NULL, how results spell that. */
char *vf_case_part_path(const VfCasePart *part, const char *scratch);

/* A new text for a part. */
typedef struct {
    const VfCase *test_case;
    const VfCasePart *part;
    GString *text;
} VfCaseEdit;

/* Makes edits, all of one file of cases, in the bytes of that file. Every other byte is kept, and
 * new lines end as those before them do. NULL if the bytes are no longer those that the cases were
 * found in, or if they would split into other cases. */
GString *vf_apply_case_edits(const GString *bytes, GArray *edits, GError **error);
