/* Whole files and folders. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* `VF_AUTO_FD int fd` is closed at the end of its block, unless it is negative. errno is kept. */
void vf_close_fd(const int *fd);
#define VF_AUTO_FD __attribute__((cleanup(vf_close_fd)))

/* Reads a regular file of at most `limit` bytes. Anything else, such as a FIFO, fails at once.
 * After a failure, errno tells a missing file (ENOENT) from other causes. */
GString *vf_read_file(const char *path, size_t limit, GError **error);

/* The number after `label` in a file of the kernel's, such as /proc/meminfo; 0 if there is none. */
guint64 vf_read_labelled_number(const char *path, const char *label, guint base);

/* Appends all that is left in `fd`. False, with errno, on an error or past `limit` (EFBIG). */
bool vf_read_all(int fd, GString *out, size_t limit);
bool vf_write_all(int fd, const void *data, size_t length);

/* Replaces the file in one step, making its folder if need be. An existing file keeps its mode. */
bool vf_replace_file(const char *path, const void *data, size_t length, GError **error);

/* Removes a folder and all in it, as far as it can, following no link. */
void vf_remove_tree(const char *path);
/* The same, but the folder itself stays. */
void vf_empty_folder(const char *path);

/* Makes the folder $TMPDIR/PREFIX-XXXXXX. Its path is absolute and has no links, as getcwd and most
 * tools would spell it. */
char *vf_temp_folder_new(const char *prefix, GError **error);

/* Removes the folder with all in it, frees the path and sets it to NULL. It may be NULL already. */
void vf_temp_folder_clear(char **path);
#define VF_AUTO_TEMP_FOLDER __attribute__((cleanup(vf_temp_folder_clear)))
