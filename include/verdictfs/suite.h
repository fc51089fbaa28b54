/* What is a fixture: the corpus's folders, and the config that governs each. */
#pragma once

#include "verdictfs/disk.h"
#include "verdictfs/suite/cases.h"

#define VF_CONFIG_NAME "verdictfs.ini"
#define VF_KNOWN_NAME "verdictfs.known"

typedef enum {
    VF_ORACLE,
    VF_SUBJECT,
    VF_SIDE_COUNT
} VfSide;

/* What a text side's value holds: a bit for each word of the `capture` key. */
enum {
    VF_CAPTURE_EXIT = 1 << 0,
    VF_CAPTURE_SIGNAL = 1 << 1,
    VF_CAPTURE_STDOUT = 1 << 2,
    VF_CAPTURE_STDERR = 1 << 3,
    VF_CAPTURE_FILES = 1 << 4,
    VF_DEFAULT_CAPTURE = VF_CAPTURE_EXIT | VF_CAPTURE_STDOUT,
};

/* The words for these bits, with spaces between them. */
char *vf_capture_text(unsigned capture);

/* A `filter` key. */
typedef struct VfFilterKey VfFilterKey;

/* Part of cache keys: only add at the end. */
typedef enum {
    VF_SKIP_BY_DEFAULT, /* on the status VF_EXIT_SKIP */
    VF_SKIP_ON_STATUS,
    VF_SKIP_ON_OUTPUT,
    VF_SKIP_NEVER,
} VfSkipKind;

/* The `skip` key. */
typedef struct {
    VfSkipKind kind;
    int status;
    const char *pattern;
} VfSkipRule;

/* Why a command that exited with this status, stdout and stderr is a skip; or NULL. */
char *vf_skip_reason(const VfSkipRule *rule, int status, const GString *output,
                     const GString *errors);

/* An [oracle] or [subject] section. Lists hold strings. */
typedef struct {
    const char *name;       /* its file is NAME.json */
    const char *command;    /* as written */
    VfList words;           /* the command, split */
    bool has_command;       /* false for a side that is only a snapshot */
    bool is_shell;          /* the command is a script, and `words` is only the shell */
    const char *stdin_path; /* NULL, or a path with template variables */
    const char *workdir;    /* likewise */
    double timeout;         /* in seconds; 0: the suite's */
    gint64 memory;          /* in bytes, for each of its processes; 0: no limit */
    VfSkipRule skip;
    VfList inputs;                /* files, folders or globs, from the config's folder */
    VfList env;                   /* NAME or NAME=VALUE */
    bool is_text;                 /* it prints text, not JSON */
    const char *placeholder_text; /* the `partial` key: NULL, or text that marks a placeholder */
    const VfFilterKey *filter;    /* NULL if it is not set; see vf_side_filter */
    VfList build;                 /* a command's words, or none */
    /* NULL, or a path with {fixture} in it. That file is read in place of a run, and only `bless`
     * and `reduce` run the command. */
    const char *snapshot;
    /* NULL, or the path of a plain file that stands for the side's output, with template variables.
     * The command runs only where that file is absent. */
    const char *expected;
} VfSideConfig;

typedef struct VfGlob VfGlob;

/* A line of [exclude]. */
typedef struct {
    const char *text; /* the glob with its variant, as written */
    const VfGlob *glob;
    const char *variant; /* NULL for all variants */
    const char *reason;
    bool is_negated; /* it starts with '!', and takes back what earlier lines exclude */
    int line;
} VfExclusion;

/* A verdictfs.ini, or what it comes to for a variant that has sections of its own. Immutable, and
 * valid as long as its suite. */
typedef struct VfConfig {
    const struct VfConfig *common; /* without any variant's sections; may be this one */
    const char *variant;           /* NULL in the common one */
    VfList variant_configs;        /* see vf_config_for_variant */

    const char *folder;        /* absolute; the sides' working directory */
    const char *problem;       /* NULL, or why this config can't be used: "file:line: cause" */
    VfList files;              /* globs for the files that are fixtures */
    VfList entries;            /* paths; a folder that holds one is a fixture */
    VfList ignored;            /* a rule for each word of the `ignore` key */
    VfList variants;           /* names, sorted */
    double timeout;            /* in seconds, for one side */
    const char *cache;         /* absolute, or NULL */
    const char *read_cache;    /* absolute, or NULL */
    gint64 cache_limit;        /* in bytes, or 0 */
    unsigned capture;          /* VF_CAPTURE_… */
    const VfFilterKey *filter; /* NULL if it is not set */
    VfSideConfig sides[VF_SIDE_COUNT];
    VfSideConfig renderer;        /* the `render` key, if it has a command */
    VfSideConfig oracle_renderer; /* the oracle's program with --render, likewise */
    VfList exclusions;            /* VfExclusion */
    VfCasePattern *cases;         /* NULL, or what splits each file into fixtures */
} VfConfig;

/* The command that filters a side: its own `filter`, else the suite's. NULL if there is none. It
 * `is_text` if the side's value is that of a text side. */
const VfSideConfig *vf_side_filter(const VfConfig *config, VfSide side);

/* The default config, as the text of its [suite] section and of its two sides' sections. */
extern const char VF_DEFAULT_SUITE[];
extern const char VF_DEFAULT_SIDES[];

typedef struct {
    const char *folder;
    const char *name;    /* of the file, in messages */
    const GString *text; /* NULL for the defaults */
    const char *problem; /* NULL, or why the file can't be read */
    GStrv assignments;   /* as in VfOverrides */
    bool is_nested;      /* it is not the corpus's top config */
} VfConfigSource;

/* Always returns a config: see its `problem`. */
VfConfig *vf_config_parse(VfArena *arena, const VfConfigSource *source);

/* The config for the fixtures of a variant, which is NULL or one of its own. */
const VfConfig *vf_config_for_variant(const VfConfig *config, const char *variant);

/* The seconds that a side, or another command of the config, may run. */
double vf_timeout_of(const VfConfig *config, const VfSideConfig *side);

/* Reads "500M", "2 GiB" or "4096". */
bool vf_parse_size(const char *text, gint64 *bytes);

/* Whether a glob, in the syntax of .gitignore, matches the path or a folder above it. The path
 * counts as a folder, since each fixture is one in the mount. */
bool vf_glob_covers(const char *text, const char *path);

/* One thing that gets a verdict: a source, and the variant under which it is run. Immutable and
 * reference-counted. The examples are for the variant `fast` of a folder `loops/nested`.
 *
 * A case is like a file in a folder: its path, name and local path end in FILE/CASE. Its source and
 * entry are the file of cases, and it keeps the text that it had when it was found. */
typedef struct {
    const char *path;        /* identifies it in the corpus and the mount: "loops/nested/fast" */
    const char *name;        /* the path of its source, shared by its variants: "loops/nested" */
    const char *source;      /* its file or folder, absolute */
    const char *local_path;  /* the source, from the config's folder; "." for that folder itself */
    const char *entry;       /* the file that the sides are given, from the config's folder */
    const char *variant;     /* NULL if the config has no variants */
    bool is_folder;          /* the source is a folder */
    const VfConfig *config;  /* for its variant */
    const VfCase *test_case; /* NULL unless it is a case */
    const char *problem;     /* NULL, or why this file can't be split: "file:line: cause" */
} VfFixture;

VfFixture *vf_fixture_ref(const VfFixture *fixture);
void vf_fixture_unref(VfFixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfFixture, vf_fixture_unref)

/* NULL, or what is wrong with its config or its file of cases, so that it can't run. */
const char *vf_fixture_problem(const VfFixture *fixture);

/* Its entry, and for a case the line: "file" or "file:line". */
char *vf_fixture_start(const VfFixture *fixture);

/* Turns a side's position in a part of a case into one in the file of cases. Any other position,
 * and NULL, stays as it is. */
const char *vf_fixture_position(VfArena *arena, const VfFixture *fixture, const char *position);

/* The case as it would be with this edit, under its old name. NULL if the edit would change how the
 * cases around it are split. It takes no time to speak of, however long the file is. */
VfFixture *vf_fixture_edited(const VfFixture *fixture, const VfCaseEdit *edit, GError **error);

/* A copy of the fixture that stands at another absolute path, under the same config. */
VfFixture *vf_fixture_moved(const VfFixture *fixture, const char *source);

/* The template variables of a side's command. */
#define VF_VAR_ENTRY "{entry}"
#define VF_VAR_FIXTURE "{fixture}"
#define VF_VAR_FILES "{files}"
#define VF_VAR_VARIANT "{variant}"
#define VF_VAR_CASE "{case:"
#define VF_VAR_TMP "{tmp}"
#define VF_VAR_STEM "{stem}"
#define VF_VAR_DIR "{dir}"
#define VF_VAR_DIRECTIVE "{directive:"

/* What template variables stand for in one run. */
typedef struct {
    const VfFixture *fixture;
    const char *scratch; /* {tmp}; with NULL, that stays in the text */
    char **files;        /* {files}, from the config's folder; ends with NULL */
    const char *workdir; /* absolute, and paths are to work from there; NULL: the config's folder */
    const char *case_entry; /* NULL, or a path in place of a case's temporary {entry} */
} VfVariables;

/* The program and the arguments that a side's `command` or `shell` comes to. */
GStrv vf_expand_command(const VfSideConfig *side, const VfVariables *variables);

/* Expands the value of a key that names a file. A relative result is from the config's folder. */
char *vf_expand_path(const char *text, const VfFixture *fixture, const char *scratch);

/* The same for one word of a command, which no value may turn into an option. */
char *vf_expand_command_word(const char *word, const VfFixture *fixture, const char *scratch);

bool vf_has_variable(const char *text);

/* Whether the text has a variable that the first release took for plain text. */
bool vf_has_later_variable(const char *text);

/* Whether a variable, by its VF_VAR name, bears on how the side is started. */
bool vf_side_has_variable(const VfSideConfig *side, const char *name);

/* The path of a side's snapshot, from the config's folder. */
char *vf_snapshot_path(const VfSideConfig *side, const VfFixture *fixture);

/* A snapshot's notes are in a file beside it: NAME.notes.json. */
char *vf_snapshot_notes_path(const char *snapshot_path);
bool vf_is_notes_path(const char *path);

/* The part of a snapshot's path that comes after {fixture}. */
char *vf_snapshot_ending(const VfSideConfig *side, const char *variant);

/* The folder that holds all of a side's snapshots, from the config's folder; may be "". */
char *vf_snapshot_folder(const VfSideConfig *side);

/* Whether the snapshots have a folder of their own: not the config's folder, or one above it. */
bool vf_has_snapshot_folder(const VfConfig *config, const VfSideConfig *side);

/* The side whose output a side's snapshot holds. */
VfSide vf_snapshot_source(const VfConfig *config, VfSide side);

/* A fixture whose snapshot would have a given path. */
typedef struct {
    char *fixture;      /* a local path */
    char *variant;      /* or NULL */
    bool is_configured; /* the config has that variant; for NULL, it has none */
} VfSnapshotOwner;

/* Each VfSnapshotOwner whose snapshot would have this path, whether it exists or not. With
 * `of_any_variant`, also those whose variant, or lack of one, is not the config's. */
GPtrArray *vf_snapshot_owners(const VfConfig *config, const VfSideConfig *side, const char *path,
                              bool of_any_variant);

/* Whether a file, by its path from the config's folder, is a snapshot or the notes of one. */
bool vf_is_snapshot(const VfConfig *config, const char *path);

/* Whether it is the folder beside a file of cases that holds their snapshots or expected files. */
bool vf_is_case_snapshot_folder(const VfConfig *config, const char *path);

/* Whether a local path may be that of a file that is a fixture, or of a case. */
bool vf_fits_file_or_case(const VfConfig *config, const char *path);

/* The path of a side's expected file, from the config's folder. */
char *vf_expected_path(const VfFixture *fixture, VfSide side);

/* NULL, or the part of a case that stands for the side's expected file. That file's path is then
 * the one of the file of cases. */
const VfCasePart *vf_expected_part(const VfFixture *fixture, VfSide side);

/* Whether a path from the config's folder has the form of an expected file's. */
bool vf_is_expected_file(const VfConfig *config, const char *path);

/* Where a side's value comes from. */
typedef enum {
    VF_FROM_COMMAND,
    VF_FROM_SNAPSHOT,
    VF_FROM_EXPECTED_FILE,
} VfOrigin;

/* Looks at the disk, if the side has both a command and expected files. */
VfOrigin vf_side_origin(const VfFixture *fixture, VfSide side);

/* Whether `bless` writes the side's file. An expected file that overrides a command is the user's.
 */
bool vf_blesses_file(const VfConfig *config, VfSide side);

/* The side's snapshot or expected file, from the config's folder; NULL if it has neither key. */
char *vf_side_file(const VfFixture *fixture, VfSide side);

/* Whether the config's `files` match a path from its folder. */
bool vf_fits_files(const VfConfig *config, const char *path);

/* Compares paths in the order of a walk, in which "a/b" comes before "a.rs". */
int vf_compare_paths(const char *a, const char *b);

/* The same, but the cases of one file compare by their place in it. */
int vf_compare_fixtures(const VfFixture *a, const VfFixture *b);

/* Why the config excludes the fixture, or NULL. */
const char *vf_fixture_exclusion(const VfFixture *fixture);

/* The fixture's files, sorted, from the config's folder. Hidden files, editors' backups and build
 * caches are not among them. */
GPtrArray *vf_fixture_files(const VfFixture *fixture);

/* The same for any folder, with paths from that folder. */
GPtrArray *vf_folder_files(const char *folder);

/* Why a walk must keep out of a folder, or NULL. */
const char *vf_why_not_to_enter(const char *folder);

/* A corpus with its configs. May be used from many threads. Its answers are as fresh as the disk's
 * last refresh. */
typedef struct VfSuite VfSuite;

/* What the command line changes in a corpus's configs. */
typedef struct {
    const char *file;  /* NULL, or what stands in for the top config */
    GStrv assignments; /* NULL, or each "SECTION.KEY=VALUE"; they hold for every config */
} VfOverrides;

/* Their file, which must not be NULL, as an absolute path. */
char *vf_overrides_file(const VfOverrides *overrides);

VfSuite *vf_suite_open(const char *corpus, const VfOverrides *overrides, VfDisk *disk,
                       GError **error);
void vf_suite_free(VfSuite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfSuite, vf_suite_free)

/* The corpus's folder, absolute and free of links. */
const char *vf_suite_root(const VfSuite *suite);

typedef enum {
    VF_CORPUS_FOLDER,  /* a folder that is not a fixture */
    VF_CORPUS_GROUP,   /* a file of cases; or a source or a case that has variants */
    VF_CORPUS_FIXTURE, /* one fixture, which may be a member of a group */
} VfCorpusKind;

/* What a path of the corpus stands for. Immutable and reference-counted. */
typedef struct {
    VfCorpusKind kind;
    char *path;     /* in the corpus; "" for its root */
    char *source;   /* absolute */
    bool is_folder; /* the source is a folder */
    const VfConfig *config;
    union {
        GPtrArray *members; /* VF_CORPUS_GROUP: each VfCorpusNode, sorted by name */
        VfFixture *fixture; /* VF_CORPUS_FIXTURE */
    };
} VfCorpusNode;

void vf_corpus_node_unref(VfCorpusNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfCorpusNode, vf_corpus_node_unref)

/* NULL if the corpus has nothing at this path. The root, "", is always found. */
VfCorpusNode *vf_suite_find(VfSuite *suite, const char *path);

/* The fixture or group that this path of the corpus is below, or NULL. The path needn't exist. */
VfCorpusNode *vf_suite_find_around(VfSuite *suite, const char *path);

/* NULL unless the path is that of one fixture. */
VfFixture *vf_suite_find_fixture(VfSuite *suite, const char *path);

/* Each VfCorpusNode directly in a folder or a group, sorted by name. */
GPtrArray *vf_suite_children(VfSuite *suite, const VfCorpusNode *node);

/* What a walk of the corpus found. */
typedef struct {
    GPtrArray *fixtures; /* VfFixture, sorted by name in each folder; cases in their file's order */
    GPtrArray *left_out; /* "path: why", for what could not be read */
    GPtrArray *configs;  /* each common VfConfig that governs a folder that was read, once */
} VfListing;

VfListing *vf_listing_new(void);
void vf_listing_free(VfListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfListing, vf_listing_free)

/* Adds one fixture, and its config. */
void vf_listing_add(VfListing *listing, const VfFixture *fixture);

/* Adds all fixtures at or below a node. */
void vf_suite_walk(VfSuite *suite, const VfCorpusNode *node, VfListing *listing);
