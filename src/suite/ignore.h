/* The `ignore` key: files and folders that are no part of the corpus. */
#pragma once

#include "verdictfs/suite.h"

typedef struct IgnoreRule IgnoreRule;

/* The word is a line of .gitignore. */
IgnoreRule *vf_ignore_rule_parse(VfArena *arena, const char *word);

/* For a path from the config's folder, whose own folder is not ignored. */
bool vf_is_ignored(const VfConfig *config, const char *local_path, bool is_folder);
