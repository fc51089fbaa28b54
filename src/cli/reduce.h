/* The parts of `reduce`, which shrinks a failing fixture with C-Vise.
 *
 * C-Vise wants its files in one folder, so it gets a flat copy of the fixture, in which the files
 * are numbered: 0.rs, 1.rs... For each candidate it runs a script, which starts another verdictfs
 * with --probe. That probe puts the candidate's files back in their places, and runs both sides.
 *
 * All these processes share a work folder. It holds the flat copy, and the three files below. */
#pragma once

#include "cli.h"

/* The script that C-Vise runs. */
#define SCRIPT_FILE "probe"
/* What a candidate must keep: lines with the oracle's result kind, the target, and all causes. */
#define PREDICATE_FILE "predicate"
/* The size of the smallest candidate so far, as the user is shown it. */
#define BEST_FILE "best"

typedef struct {
    Session *session;
    const VfFixture *fixture;
    GPtrArray *files;   /* the fixture's, as paths from its config's folder */
    const char *work;   /* the work folder */
    const char *output; /* absolute */
} Reduction;

/* reduce_files.c */

/* The name of one of the files in a flat copy. */
char *vf_reduce_flat_name(const Reduction *reduction, guint index);
/* Makes the flat copy in the work folder. */
bool vf_reduce_flatten(const Reduction *reduction, GError **error);
/* Turns the flat copy in a folder back into a fixture, at `path`. */
bool vf_reduce_unflatten(const Reduction *reduction, const char *folder, const char *path,
                         GError **error);
/* Writes the flat copy in a folder to the output, unless that holds a smaller one. */
bool vf_reduce_keep_if_best(const Reduction *reduction, const char *folder, GError **error);

/* A file in the work folder. One that can't be read gives "". */
char *vf_reduce_read(const Reduction *reduction, const char *name);
bool vf_reduce_write(const Reduction *reduction, const char *name, const char *text,
                     GError **error);

/* reduce_predicate.c */

/* Writes PREDICATE_FILE. The target is the first cause with this text in it; NULL fits any. */
bool vf_reduce_choose_target(const Reduction *reduction, const char *text, GError **error);
/* Whether the flat copy in a folder keeps the oracle's result kind and the target, and has no cause
 * that the fixture lacks. */
bool vf_reduce_is_interesting(const Reduction *reduction, const char *folder);

/* reduce_cvise.c */

bool vf_reduce_write_script(const Reduction *reduction, GError **error);
/* Shows the progress on stderr. An interruption is no failure. */
bool vf_reduce_run_cvise(const Reduction *reduction, GError **error);
