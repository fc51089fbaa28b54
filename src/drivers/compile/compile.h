/* verdictfs-compile: does a language's real toolchain accept this code? */
#pragma once

#include "verdictfs/base.h"

enum {
    MAX_CODE_SIZE = 256 << 20, /* of all files together */
    MAX_FILES = 10000
};

extern const char LANGUAGES_INI[], TEMPLATE_INI[];

/* languages.c: the table. Lists of words end with NULL, and all but `extensions` may be NULL. */

typedef struct {
    const char *name;
    const char **extensions; /* without dots; a copy that we name gets the first */
    VfList checks;           /* lists of words, in order of preference */
    const char **env;        /* NAME=VALUE */
    const char *sample;      /* code that the checks accept; may be NULL */

    /* For a package. */
    VfList package_checks;     /* if empty, `checks` run on each file */
    const char **then;         /* a command that must succeed as well */
    const char **list;         /* a command that prints the files that the checks read */
    const char **lone_flags;   /* for the tool, if the package is one file */
    const char **package_env;  /* on top of `env` */
    const char **headers;      /* extensions of files that are checked by being included */
    const char *includer;      /* code that includes {file}; set if there are `headers` */
    const char **interpreters; /* programs that a "#!" line may name */
    const char **manifests;    /* names of files that the tool reads unasked */
    const char **roots;        /* names of files to check first, as they lead to the others */
    const char **omit;         /* names of files that the tool must not find */
    const char **may_be_empty; /* names of files */

    /* Valid regular expressions, or NULL. */
    const char *require; /* code that doesn't match is refused */
    const char *rename;  /* its first group finds the name that the tool wants the file to have */
    const char *noise;   /* lines of the tool's message to leave out */
    const char *broken;  /* a message that tells of the tool's own failure */
    const char *too_old; /* a message that says that the code asks for a later tool */
} Language;

/* Each adds to a list of Language. A section for a language that is in the list already changes
 * only the keys that it sets. `origin` names the text in errors. */
bool languages_parse(VfArena *arena, VfList *table, const char *origin, const char *text,
                     GError **error);
bool languages_load(VfArena *arena, VfList *table, const char *path, GError **error);

const Language *language_named(const VfList *table, const char *name, GError **error);

/* code.c: what is checked. */

typedef enum {
    ROLE_UNKNOWN, /* no language claims it */
    ROLE_SOURCE,
    ROLE_HEADER,
    ROLE_SUPPORT, /* it is there for the other files, and needs no check */
} Role;

typedef struct {
    const char *name; /* its path in the copy */
    const char *path; /* the user's file; NULL if it was generated */
    GString *text;
    bool is_named_by_us;

    Role role;
    const Language *language; /* of a source or a header */
    bool is_checked;          /* a run of the tool that read it has succeeded */
} CodeFile;

typedef struct {
    VfArena *arena;
    const char *fixture; /* its name in a rejection */
    VfList files;        /* CodeFile */
    CodeFile *entry;     /* the first of them; NULL if they are a folder's */
    size_t size;
    bool is_package; /* false for a single file under record 1 */
} Code;

void code_clear(Code *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Code, code_clear)

/* Takes the text over. */
CodeFile *code_add_text(Code *code, const char *name, GString *text);

/* The files keep their paths from the deepest folder that holds them all. */
bool code_add_files(Code *code, const char *const *paths, GError **error);
bool code_add_folder(Code *code, const char *folder, GError **error);

/* Adds the path of all below `folder` but folders, from there and in order. Follows no link. */
bool list_folder(VfArena *arena, const char *folder, VfList *names, GError **error);

/* Makes `folder` hold the code, but for files with one of the names in `omit`. */
bool code_copy(const Code *code, const char *folder, const char *const *omit, GError **error);

bool file_is_blank(const CodeFile *file);

/* Whether the last part of its path is one of `names`, which may be NULL. */
bool file_is_one_of(const CodeFile *file, const char *const *names);

/* generator.c */

/* Runs the generator and takes what it prints, or the file or folder `output` if that is not NULL.
 * Returns 0, or the driver's exit status once it has said why there is no code. */
int code_generate(Code *code, const char *const *generator, const char *output);

/* roles.c: which tool is to check which file. */

typedef struct {
    const VfList *table;
    const Language *language;   /* the user's choice, or the entry's; NULL for neither */
    const char *const *ignored; /* patterns; may be NULL */
    bool allows_data;           /* files of no language may lie at or below the entry's folder */
} RoleRules;

const Language *language_of_file(const VfList *table, const char *path, GError **error);

/* Gives each file its role, and the entry a name that its tool takes. Adds the languages to check
 * to `languages`, that of the rules first. Fails if a file is empty, or there is none to check. */
bool roles_assign(Code *code, const RoleRules *rules, VfList *languages, GError **error);

/* toolchain.c: running a tool. */

typedef struct {
    const char *const *words; /* one of the language's checks */
    const char *program;      /* absolute */
} Tool;

/* The first of the checks whose program is installed. */
bool tool_find(VfArena *arena, const VfList *checks, Tool *tool);

/* The programs of all the checks, for a message: "csc or mcs". */
char *tool_names(const VfList *checks);

const VfList *language_checks(const Language *language, bool is_package);

/* Whether a word of the command holds the template variable. */
bool command_uses(const char *const *words, const char *variable);

/* The user's additions to a language's commands. Each list may be NULL. */
typedef struct {
    const char *const *flags;
    const char *const *env;
} Additions;

/* A scratch folder, and the tool that runs there. */
typedef struct {
    VfArena *arena;
    const Language *language;
    Tool tool;
    Additions additions;
    bool is_package;
    bool is_lone_file; /* a package of one file */

    char *scratch;       /* holds the next three */
    const char *work;    /* the copy of the code, where the tool starts */
    const char *tmp;     /* for the tool's output */
    const char *depends; /* where the tool may list what it read, as a rule for make */
} Workspace;

/* Makes the folders of a workspace whose other fields are set. */
bool workspace_open(Workspace *workspace, GError **error);
void workspace_clear(Workspace *workspace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workspace, workspace_clear)

/* Runs a command of the language on these paths. What it prints has no scratch path in it. NULL
 * means that it gave no answer: it couldn't start, or it crashed. */
VfOutput *workspace_run(const Workspace *workspace, const char *const *words, const VfList *paths,
                        GError **error);

bool text_matches(const char *pattern, const GString *text);

/* depends.c */

/* Adds the path in the copy of each file that the last run listed in `workspace->depends`. */
void depends_read(const Workspace *workspace, VfList *names);

/* units.c: the runs of a tool. */

/* What one run of the tool is given. */
typedef struct {
    const char *folder;  /* if the tool takes that in place of the files */
    VfList files;        /* CodeFile */
    const char *message; /* the tool's, if it refused them */
    size_t message_length;
} Unit;

/* The Units of the workspace's language, in the order in which to run them. */
VfList units_plan(const Workspace *workspace, const Code *code);

/* As workspace_run. */
VfOutput *unit_run(const Workspace *workspace, const char *const *words, const Unit *unit,
                   GError **error);

/* check.c and outcome.c: one language's files, as its tool checks them. */

typedef enum {
    CHECK_ACCEPTED,
    CHECK_REJECTED,
    CHECK_SKIPPED,
} CheckOutcome;

typedef struct {
    CheckOutcome outcome;
    const char *tool;     /* its name */
    const CodeFile *file; /* the first that was refused */
    GString *message;     /* the tool's, or the reason for a skip */
} CheckResult;

void check_result_clear(CheckResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckResult, check_result_clear)

/* Marks the files that the tool has accepted; that may be fewer than it was given. False means
 * that the tool gave no answer. */
bool check_language(Code *code, const Language *language, const Additions *additions,
                    CheckResult *result, GError **error);

/* The part of that which opens the workspace and runs its tool. It never skips. `result` must have
 * an empty message. */
bool check_in_workspace(Workspace *workspace, Code *code, CheckResult *result, GError **error);

/* rejection.c: the result for code that was refused. */

/* Which of the files the message is about: the first that it gives a position in, or NULL. */
CodeFile *rejection_find_file(const VfList *files, const GString *message);

GString *rejection_value(const Language *language, const Code *code, const CheckResult *result);

/* Marks the result as partial, and gives the position of the first error if the code is a
 * user's file. */
GString *rejection_notes(const CheckResult *result);
