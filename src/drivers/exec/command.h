/* The user's own commands: an engine, or a build step. Both run in a folder of ours. */
#pragma once

#include "job.h"

/* Whether the word starts with ./ or ../, which makes it a path from the config's folder. */
bool vf_is_relative_path(const char *word);

/* Puts the absolute paths of `files` in place of each `@`, or last, and makes relative paths
 * absolute. */
GStrv vf_expand_command(char **command, char **files);

/* Replaces the first word by the program's absolute path. False if there is no such program. */
bool vf_resolve_program(char **words);

/* Reports that vf_resolve_program failed for this word, and returns the exit status. */
int vf_report_missing_program(const char *word);

/* Runs the expanded build step in an empty folder, and makes the job's files what it left there:
 * `product`, or if that is NULL, the only file. If it fails, its messages go to stderr. */
bool vf_run_build_step(VfExecJob *job, char **words, const char *product, GError **error);
