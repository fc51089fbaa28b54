/* Verdicts as text: the files of the mount, and what the commands print. */
#pragma once

#include "verdictfs/engine.h"

/* These need a verdict of both sides that is loaded VF_WITH_TEXT, unless it is `agree`. */
void vf_report_diff(GString *out, const VfVerdict *verdict);
/* One line on why it is `error`, `skip` or `partial`; else NULL. */
char *vf_report_reason(const VfVerdict *verdict);

/* Needs a verdict loaded VF_WITH_INPUTS. */
void vf_report_why(GString *out, const VfEngine *engine, const VfVerdict *verdict);

/* The path in the corpus that names a fixture, without its variant. */
char *vf_fixture_name(const VfPlace *fixture);

typedef struct {
    VfVerdict verdict; /* not loaded */
    char *reason;      /* as vf_report_reason, but for `partial` only if asked for */
} VfRow;

/* The verdicts of many fixtures. */
typedef struct {
    const VfCensus *census;
    VfRow *rows; /* one for each of its places */
    guint counts[VF_STATUSES];
} VfTally;

typedef struct {
    VfWait wait;
    bool all_reasons;
    /* Each may be NULL, and one is called at a time. Rows come in order; false stops the tally. */
    bool (*on_row)(VfRow *row, void *data);
    void (*on_progress)(guint done, void *data);
    void *data;
} VfTallyOptions;

/* NULL if the wait was given up. The census must outlive the tally. */
VfTally *vf_tally_take(VfEngine *engine, const VfCensus *census, const VfTallyOptions *options);
void vf_tally_free(VfTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfTally, vf_tally_free)

void vf_report_summary(GString *out, const VfEngine *engine, const VfTally *tally);

/* A file of a fixture's directory, or of a folder's `.verdict`. */
typedef struct {
    const char *name; /* after the side's name, if it is about one side */
    bool is_hidden;   /* in `.verdict` */
    unsigned sides;
    VfDetail detail;
    bool is_plain_on_agree; /* then the status is all that it needs */
    void (*write_verdict)(GString *out, const VfEngine *engine, const VfVerdict *verdict);
    void (*write_tally)(GString *out, const VfEngine *engine, const VfTally *tally);
} VfFile;

/* The list ends with a file that has no name. */
const VfFile *vf_files_of(const VfPlace *place);
char *vf_file_name(const VfFile *file, const VfPlace *place);

/* Each returns NULL if the wait was given up. The first may change the verdict, as loading may. */
GString *vf_render_fixture_file(VfEngine *engine, const VfFile *file, VfVerdict *verdict,
                                const VfWait *wait);
GString *vf_render_folder_file(VfEngine *engine, const VfFile *file, const VfPlace *folder,
                               const VfWait *wait);
