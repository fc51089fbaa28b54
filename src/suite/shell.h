/* Commands that are written for a shell. */
#pragma once

#include "verdictfs/suite.h"

/* The name of the command's template variable that stands at the start of the text, or NULL. */
const char *vf_command_variable_at(const char *text);

/* A command that has `sh` run the script. The value of a template variable reaches the shell as an
 * argument, never as code. NULL if the script has {files} in two different words, as a shell has
 * only one list of arguments. */
char *vf_shell_command(const char *script);

/* Fails if the value of `key`, which no shell will read, has an operator that is meant for one. The
 * error shows how to write it. */
bool vf_refuse_shell_operators(const char *key, const char *command, GError **error);

/* The length of the word that starts here, as it is spelled. It ends at the first of `stops` that
 * is not quoted. */
size_t vf_shell_word_length(const char *text, const char *stops);
