/* The commands, and what they share. */
#pragma once

#include "verdictfs/report.h"

#include <stdio.h>

enum {
    EXIT_FINE = 0,
    EXIT_FAILING = 1,
    EXIT_TROUBLE = VF_EXIT_TROUBLE
};

#define UNOBSERVED_WARNING "the sides' inputs can't be observed here, so only declared inputs count"

/* What the command line said. A list is NULL or ends with NULL. */
typedef struct {
    char **operands;
    int operand_count;
    GStrv fuse_options;
    const char *cache, *shard;
    GStrv statuses, variants, read_caches;
    const char *trim, *junit, *html, *quickfix, *output, *cause, *probe, *template;
    int jobs;
    bool help, foreground, json, verbose, verify, flaky, rerun, no_skips, accept_regressions;
    bool strict;
} Options;

typedef struct {
    const char *name, *operands, *summary;
    int min_operands, max_operands;
    const char *options; /* their long names */
    const char *details, *example;
    int (*run)(const Options *options);
} Command;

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
int vf_run_why(const Options *options);
int vf_run_cache(const Options *options);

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

/* An engine on the corpus that the operands name, which Ctrl-C cancels, and the fixtures in it that
 * they pick. */
typedef struct {
    VfEngine *engine;
    const Options *options;
    guint64 shard, shards;
    char *corpus;                                  /* as the user would spell it */
    bool is_live, builds, builds_all, allows_gone; /* set these first */
    GPtrArray *paths; /* in the corpus, or globs; none stands for all */
    VfListing *listing;
    GThread *signal_thread;
    int stop_fd;
    _Atomic int signal;
} Session;

/* Fails on a broken config, and if an operand picks no fixture. */
bool vf_session_open(Session *session, const Options *options, GError **error);

/* If a signal came, this ends the process by it. */
void vf_session_close(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, vf_session_close)

/* Splits the operands into a corpus, which it returns, and the session's paths. */
char *vf_find_corpus(Session *session, const Options *options);

/* A path is taken from the corpus first, and then from the working directory. NULL if it is none.
 */
VfCorpusNode *vf_place_named(VfSuite *suite, const char *operand);

/* Whether an operand covers the fixture at `path`, which need not exist. */
bool vf_operand_picks(VfSuite *suite, const char *operand, const char *path);

/* Takes the session's listing anew. */
bool vf_select_fixtures(Session *session, GError **error);

/* The entries and snapshots, of those that the operands pick, whose fixtures are gone. */
GPtrArray *vf_select_leftovers(Session *session, const VfKnownFailures *ratchet);

/* The same, with the files that may as well be the user's own. */
GPtrArray *vf_select_possible_leftovers(Session *session, const VfKnownFailures *ratchet);

/* Runs each different `build` command of the listing once. */
bool vf_build_sides(const Session *session, GError **error);

/* Appends the line that tells how to accept what has become of a fixture. */
void vf_append_remedy(GString *out, const Session *session, const char *path, bool is_regression);

/* A progress bar on stderr, if that is a terminal. Safe for many threads. */
typedef struct {
    GMutex lock;
    bool is_wanted, is_shown, cuts_lines;
    guint total, done, done_at_mark;
    gint64 drawn, mark;
    double pace; /* seconds for a fixture */
} Progress;

void vf_progress_start(Progress *progress, const Options *options, guint total);
void vf_progress_advance(guint done, Progress *progress);
/* A VfWait's `gave_up` that only keeps the bar alive. */
bool vf_progress_tick(void *progress);
/* Prints to stdout, from under the bar. Long lines are cut, but for --verbose and --json. */
bool vf_progress_print(Progress *progress, const GString *text);

/* Whether stdout takes colour. */
bool vf_wants_colour(void);

/* One line in the colour of a status. Without a `word` it starts with that status; `remark` may be
 * NULL. */
void vf_append_headline(GString *out, VfStatus status, const char *word, const char *path,
                        const char *remark);

/* Appends at most `most_lines` of a fixture's diff, indented. */
void vf_append_diff(GString *out, VfEngine *engine, VfVerdict *verdict, guint most_lines);

enum {
    DIFF_LINES_SHOWN = 40
};
