/* Commands that are written for a shell. */
#pragma once

#include "verdictfs/suite.h"

#define VF_SHELL "/bin/sh"

/* The words of a command that has the shell run the script. The value of a template variable
 * reaches it as an argument, never as code. */
GStrv vf_shell_words(const char *script, const VfVariables *variables);

/* Fails if the script has a template variable where the shell would evaluate its value. */
bool vf_check_shell_script(const char *script, GError **error);

/* Fails if the value of `key`, which no shell will read, has an operator that is meant for one. The
 * error shows how to write it. */
bool vf_refuse_shell_operators(const char *key, const char *command, GError **error);

/* The length of the word that starts here, as it is spelled. It ends at the first of `stops` that
 * is not quoted. */
size_t vf_shell_word_length(const char *text, const char *stops);
