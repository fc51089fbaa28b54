/* The globs of .gitignore. */
#pragma once

#include "verdictfs/suite.h"

struct VfGlob {
    VfList parts; /* each matches one name of a path, or is "**" and matches any number */
    bool folders_only;
    bool matches_all_inside; /* its last part is "**" */
};

/* A leading '!' is the caller's business. */
const VfGlob *vf_glob_parse(VfArena *arena, const char *text);

/* The first `wanted` in the text that is neither escaped nor in a class, or NULL. */
const char *vf_glob_find(const char *text, char wanted);

/* Whether the glob matches the path that the first `count` names make up. */
bool vf_glob_matches(const VfGlob *glob, char *const *names, guint count, bool is_folder);

/* Whether the glob is that folder's path with a last part "**" after it. */
bool vf_glob_matches_all_inside(const VfGlob *glob, char *const *names, guint count);
