/* Paths as text, and the folders that every program needs to find. */
#pragma once

/* The rest of `path` below `folder` ("" for the folder itself), or NULL if it is not in there.
 * Compares spelling only. The folder "" holds every relative path. */
const char *vf_path_below(const char *path, const char *folder);

/* Joins with one slash; either part may be "". */
char *vf_path_join(const char *folder, const char *name);

/* As vf_path_join, but an absolute `path` stays as it is. */
char *vf_path_from(const char *folder, const char *path);

/* Cuts off the last name, in place. "/" stays as it is. */
void vf_path_go_up(char *absolute);

/* `path` as seen from `folder`, with ".." where needed. Both must be absolute, without "." or "..".
 */
char *vf_path_relative(const char *path, const char *folder);

/* Our folder in the user's cache: below $XDG_CACHE_HOME if that is absolute, else ~/.cache. */
char *vf_user_cache_folder(void);

/* The folder that holds the running program. */
char *vf_own_folder(void);
