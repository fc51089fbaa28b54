/* What is to be run, whatever the engine. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    /* FIXTURE.stdin is the input, and FIXTURE.world/ has the initial files. */
    const char *fixture;
    GStrv files;         /* what the engine is given: the program's sources, or what a build made */
    GStrv arguments;     /* for the program */
    const char *scratch; /* absolute */
    double timeout;      /* in seconds; 0: none */
    int record_version;
} VfExecJob;

void vf_exec_job_clear(VfExecJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfExecJob, vf_exec_job_clear)

/* The first operand, and each other one that has its extension and isn't in its world. */
GStrv vf_choose_sources(char **operands);

/* The words of FIXTURE.args, followed by `more`, which may be NULL. */
GStrv vf_read_arguments(const VfExecJob *job, char **more, GError **error);

/* The program whose FILE.world/ holds `path`, or NULL. */
char *vf_world_owner(const char *path);

/* Splits as a shell would. An empty text has no words. */
GStrv vf_split_words(const char *text, GError **error);
