/* The command line of verdictfs-exec. */
#pragma once

#include "verdictfs/base.h"

/* What the command line asks for. It has either an engine or a command. */
typedef struct {
    GStrv files;
    char **command;    /* the words after `--` */
    const char *reply; /* for --help and the like: the text to print, in place of a run */

    int record_version;
    const char *fields;
    double timeout; /* in seconds; 0: none */
    GStrv arguments;
    const char *build;
    const char *product;

    /* For C. */
    const char *engine;
    const char *compiler;
    const char *flags;
    const char *lli;
} VfInvocation;

/* The invocation points into argv, and must be cleared even after a failure. */
bool vf_invocation_parse(VfInvocation *invocation, char **argv, GError **error);

void vf_invocation_clear(VfInvocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VfInvocation, vf_invocation_clear)
