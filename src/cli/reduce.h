/* The parts of `reduce`, which shrinks a failing fixture.
 *
 * A reducer works on a flat copy of the fixture, in which the files are numbered: 0.rs, 1.rs... To
 * try a candidate, we put its files back in their places, among links to the other files that the
 * sides read, and run both sides. Our own reducer does that in this process. C-Vise runs a script,
 * which starts another verdictfs with --probe.
 *
 * All these processes share a work folder. It holds the flat copy, and the files below. */
#pragma once

#include "cli.h"

/* The script that C-Vise runs. */
#define SCRIPT_FILE "probe"
/* What a candidate must keep: lines with each side's kind of result, the target, and all causes. */
#define PREDICATE_FILE "predicate"
/* The other files that the sides read: an absolute path a line, escaped as in C. */
#define COMPANIONS_FILE "companions"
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
/* Sets `*fixture` to the flat copy in a folder, as a fixture below that folder. */
bool vf_reduce_place(const Reduction *reduction, const char *folder, VfFixture **fixture,
                     GError **error);
/* Turns the flat copy in a folder back into a fixture, at `path`. */
bool vf_reduce_unflatten(const Reduction *reduction, const char *folder, const char *path,
                         GError **error);
/* Writes the flat copy in a folder to the output, unless that holds a smaller one. */
bool vf_reduce_keep_if_best(const Reduction *reduction, const char *folder, GError **error);

/* Shows BEST_FILE on stderr, unless it is as `shown`, which it then becomes. */
void vf_reduce_show_size(const Reduction *reduction, GString *shown);

/* A file in the work folder. One that can't be read gives "". */
char *vf_reduce_read(const Reduction *reduction, const char *name);
bool vf_reduce_write(const Reduction *reduction, const char *name, const char *text,
                     GError **error);

/* reduce_case.c: the same for a fixture that is a case. */

/* The file names of the parts that are reduced. */
GPtrArray *vf_reduce_case_files(const VfCase *test_case);
bool vf_reduce_flatten_case(const Reduction *reduction, GError **error);
/* The flat copy in a folder, as a case. NULL if the pattern would not find that case. */
VfFixture *vf_reduce_case_candidate(const Reduction *reduction, const char *folder, GError **error);
/* Writes a file that holds just that case. */
bool vf_reduce_write_case(const Reduction *reduction, const char *folder, const char *path,
                          GError **error);
/* Writes each part where a run with this scratch folder would find it. */
bool vf_reduce_write_parts(const VfCase *test_case, const char *scratch, GError **error);

/* reduce_companions.c */

/* Runs a side on the fixture or a candidate. Where the fixture has an expected file, that stands
 * for the run. NULL if we were interrupted. */
VfResult *vf_reduce_run(const Reduction *reduction, const VfFixture *candidate, VfSide side);
/* Writes COMPANIONS_FILE, for the fixture itself. */
bool vf_reduce_find_companions(const Reduction *reduction, GError **error);
/* Links each companion into a folder that stands for "/". */
bool vf_reduce_link_companions(const Reduction *reduction, const char *root, GError **error);
/* Copies those that are named after the fixture beside the output, and names them after that. */
bool vf_reduce_copy_namesakes(const Reduction *reduction, GError **error);

/* reduce_predicate.c */

/* Writes PREDICATE_FILE, from the verdict that `check` gives. */
bool vf_reduce_choose_target(const Reduction *reduction, GError **error);
/* Whether the flat copy in a folder fails as PREDICATE_FILE says, twice, and passes --require. If
 * not, `error` says why, in words that can follow "a copy of it". */
bool vf_reduce_is_interesting(const Reduction *reduction, const char *folder, GError **error);

/* reduce_text.c */

/* Our own reducer. It shows the progress on stderr. An interruption is no failure. */
bool vf_reduce_text(const Reduction *reduction, GError **error);

/* reduce_cvise.c */

/* Whether C-Vise is installed, and the fixture's language is like C. */
bool vf_reduce_suits_cvise(const Reduction *reduction);
/* Shows the progress on stderr. An interruption is no failure. */
bool vf_reduce_run_cvise(const Reduction *reduction, GError **error);
