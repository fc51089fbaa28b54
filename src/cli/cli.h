/* The commands, and what they share. */
#pragma once

#include "verdictfs/report.h"

#include <stdio.h>

enum {
    EXIT_FINE = 0,
    EXIT_FAILING = 1,
    EXIT_TROUBLE = VF_EXIT_TROUBLE
};

/* Returns to the start of the terminal's line, and clears it. */
#define ERASE_LINE "\r\033[K"

#define UNOBSERVED_WARNING "the sides' inputs can't be observed here, so only declared inputs count"

/* What the command line said; options.c describes each field. A list is NULL or ends with NULL. */
typedef struct {
    GStrv operands; /* without the command's name */
    int operand_count;

    /* Of several commands. */
    VfOverrides overrides;
    const char *cache;
    GStrv read_caches, variants;
    int jobs;
    bool help, json, verbose;

    /* Of `mount`. */
    GStrv fuse_options;
    bool foreground;

    /* Of `check`. */
    GStrv statuses;
    int fail_fast; /* 0 without it */
    const char *shard, *junit, *html, *quickfix;
    bool no_skips, strict, flaky, rerun, items;

    /* Of `bless`. */
    bool accept_regressions, review, keep_files;

    /* Of `reduce`. */
    const char *output, *cause, *require, *probe;
    bool any_values;

    /* Of `init`. */
    const char *template;

    /* Of `cache`. */
    const char *trim;
    bool verify;
} Options;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them */
    int min_operands, max_operands;
    const char *options; /* the long names of those that it takes, besides the common ones */
    const char *summary; /* its line in the list of commands */
    const char *details, *example;      /* for its own help */
    int (*run)(const Options *options); /* returns the exit status */
} Command;

/* A row without a name ends it. */
extern const Command VF_COMMANDS[];

/* Fills in zeroed options from the program's whole argv. */
bool vf_parse_options(const Command *command, char **argv, Options *options, GError **error);
void vf_options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, vf_options_clear)
void vf_print_help(const Command *command);

int vf_run_mount(const Options *options);
int vf_run_unmount(const Options *options);
int vf_run_check(const Options *options);
int vf_run_bless(const Options *options);
int vf_run_watch(const Options *options);
int vf_run_reduce(const Options *options);
int vf_run_init(const Options *options);
int vf_run_explain(const Options *options);
int vf_run_why(const Options *options);
int vf_run_cache(const Options *options);

/* A live engine notices changes on disk for as long as it is open. */
VfEngine *vf_open_engine(const char *corpus, const Options *options, bool is_live, GError **error);

/* Prints the error, and returns EXIT_TROUBLE. */
int vf_trouble(const GError *error);

/* Prints at once. False if stdout has failed, now or earlier; the cause is told once, unless it is
 * a closed pipe. */
bool vf_print(const GString *text);
/* The same for what printf has left in the buffer. */
bool vf_flush(void);
/* Whether stdout is a pipe or a socket that nobody reads any more. */
bool vf_reader_is_gone(void);

/* What a command that works on fixtures needs: an engine on the corpus that the operands name, and
 * the fixtures that they pick. Ctrl-C cancels the engine. */
typedef struct {
    /* The caller sets these before it opens the session. */
    bool is_live;
    bool builds;      /* run the `build` command of each side that has no snapshot */
    bool builds_all;  /* and of each side that has one */
    bool allows_gone; /* an operand may name a fixture of which only a stale entry is left */

    const Options *options;
    char *corpus;     /* as the user would spell it */
    GPtrArray *paths; /* the operands that pick fixtures, as paths or globs; empty: all */
    VfEngine *engine;
    VfListing *listing;
    guint64 shard, shards; /* --shard I/N; both 0 without it */

    GThread *signal_thread;
    int stop_fd;        /* an eventfd that ends that thread */
    _Atomic int signal; /* the one that interrupted us, or 0 */
} Session;

/* Fails on a broken config, and if an operand picks no fixture. */
bool vf_session_open(Session *session, const Options *options, GError **error);

/* If a signal came, this ends the process by it. */
void vf_session_close(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, vf_session_close)

/* Splits the operands into a corpus, which it returns, and the session's paths. */
char *vf_find_corpus(Session *session, const Options *options);

/* The node that an operand names, as a path from the corpus or else from the working directory.
 * NULL if there is none. */
VfCorpusNode *vf_operand_node(VfSuite *suite, const char *operand);

bool vf_operand_is_glob(const char *operand);

/* Whether an operand covers the fixture at `path`, which need not exist. */
bool vf_operand_picks(VfSuite *suite, const char *operand, const char *path);

/* Replaces the session's listing with the fixtures that its operands and options pick now. */
bool vf_select_fixtures(Session *session, GError **error);

/* Each VfStaleEntry that the operands and options pick, if it is surely ours. */
GPtrArray *vf_select_stale_entries(Session *session, const VfKnownFailures *known);

/* The same, and also the snapshots that may be the user's own files. */
GPtrArray *vf_select_possibly_stale_entries(Session *session, const VfKnownFailures *known);

/* Runs each different `build` command of the listing once. */
bool vf_build_sides(const Session *session, GError **error);

/* Appends a line: `start`, and then the corpus and the path as operands for a shell. */
void vf_append_command(GString *out, const char *start, const Session *session, const char *path);

/* Appends the line that tells how to accept what has become of a fixture. */
void vf_append_remedy(GString *out, const Session *session, const char *path, bool is_regression);

/* A progress bar on stderr, if that is a terminal. Safe for many threads. */
typedef struct {
    GMutex lock; /* guards all that changes after the start */
    bool is_enabled, is_on_screen;
    bool cuts_lines;
    guint total, done;
    gint64 drawn_at;

    /* For the estimate of the time left. */
    gint64 measured_at;
    guint done_when_measured;
    double seconds_per_fixture; /* 0 until measured */
} Progress;

void vf_progress_start(Progress *progress, const Options *options, guint total);
void vf_progress_advance(guint done, Progress *progress);
/* For a VfWait's `gave_up`: redraws the bar, and never gives up. */
bool vf_progress_tick(void *progress);
/* Erases the bar and prints to stdout. Long lines are cut, except with --verbose or --json. */
bool vf_progress_print(Progress *progress, const GString *text);

/* Whether this is a terminal that understands escape sequences. */
bool vf_is_smart_terminal(int fd);

/* Whether stdout takes colour. */
bool vf_wants_colour(void);

/* One line in the colour of a status. Without a `word` it starts with that status; `remark` may be
 * NULL. */
void vf_append_headline(GString *out, VfStatus status, const char *word, const char *path,
                        const char *remark);

/* Appends at most `max_lines` of a fixture's diff, indented. */
void vf_append_diff(GString *out, VfEngine *engine, VfVerdict *verdict, guint max_lines);
void vf_append_diff_text(GString *out, const char *diff, guint max_lines, bool in_colour);

enum {
    DIFF_LINES_SHOWN = 40
};

/* A value for the `files` key, with the root file of each member of the folder's Cargo workspace
 * that `entries` would not find. */
char *vf_workspace_root_files(const char *folder, GError **error);

/* What the files of a folder suggest for its config. */
typedef struct {
    const char *glob;        /* the fixtures */
    const char *expected;    /* NULL, or the path of their expected output, such as "{stem}.out" */
    bool is_mostly_expected; /* more than half of them have that file */
    const char *input;       /* NULL, or the path of their standard input */
} Survey;

Survey vf_survey_folder(VfArena *arena, const char *path);
