#include "work_dir.h"

#include <string.h>
#include <sys/stat.h>

char *vf_work_dir_path(const char *scratch)
{
    return vf_path_join(scratch, "world");
}

static bool make_folder(const char *path, GError **error)
{
    if (mkdir(path, 0755) != 0)
        return vf_fail_errno(error, "%s", path);
    return true;
}

/* Of the permissions, only whether the file is executable is kept. */
static bool copy_file(const char *from, const char *to, mode_t mode, GError **error)
{
    g_autoptr(GString) bytes = vf_read_file(from, VF_MAX_WRITTEN, error);
    if (!bytes)
        return false;

    int permissions = (mode & S_IXUSR) ? 0755 : 0644;
    return g_file_set_contents_full(to, bytes->str, bytes->len, G_FILE_SET_CONTENTS_NONE,
                                    permissions, error);
}

static bool copy_folder(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder)
        return false;
    if (!make_folder(to, error))
        return false;

    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *source = vf_path_join(from, name);
        g_autofree char *target = vf_path_join(to, name);
        if (!vf_copy_tree(source, target, error))
            return false;
    }
    return true;
}

bool vf_copy_tree(const char *from, const char *to, GError **error)
{
    struct stat status;
    if (stat(from, &status) != 0)
        return vf_fail_errno(error, "%s", from);

    if (S_ISDIR(status.st_mode))
        return copy_folder(from, to, error);
    return copy_file(from, to, status.st_mode, error);
}

bool vf_work_dir_create(const char *path, const char *fixture, GError **error)
{
    vf_remove_tree(path);

    g_autofree char *initial_files = g_strconcat(fixture, ".world", NULL);
    if (g_file_test(initial_files, G_FILE_TEST_IS_DIR))
        return vf_copy_tree(initial_files, path, error);
    return make_folder(path, error);
}

/* g_string_replace would stop at the first NUL. */
void vf_hide_scratch_path(GString *bytes, const char *scratch)
{
    g_autoptr(GString) hidden = g_string_new("");
    const char *rest = bytes->str;
    const char *end = rest + bytes->len;
    size_t length = strlen(scratch);

    const char *match = memmem(rest, end - rest, scratch, length);
    while (match) {
        g_string_append_len(hidden, rest, match - rest);
        g_string_append(hidden, "$SCRATCH");
        rest = match + length;
        match = memmem(rest, end - rest, scratch, length);
    }
    g_string_append_len(hidden, rest, end - rest);

    g_string_truncate(bytes, 0);
    g_string_append_len(bytes, hidden->str, hidden->len);
}

typedef struct {
    VfJsonWriter *writer;
    const char *scratch;
    size_t bytes_left; /* of VF_MAX_WRITTEN */
} Listing;

static bool put_file(Listing *listing, const char *path, mode_t mode, GError **error)
{
    /* The program may have made the file unreadable. */
    chmod(path, 0600);
    g_autoptr(GString) bytes = vf_read_file(path, listing->bytes_left, error);
    if (!bytes)
        return false;
    listing->bytes_left -= bytes->len;
    vf_hide_scratch_path(bytes, listing->scratch);

    vf_json_member(listing->writer, "kind", (mode & S_IXUSR) ? "executable" : "file");
    vf_json_key(listing->writer, "lines");
    vf_json_put_lines(listing->writer, bytes->str, bytes->len);
    return true;
}

static void put_link(Listing *listing, const char *path)
{
    g_autofree char *text = g_file_read_link(path, NULL);
    g_autoptr(GString) target = g_string_new(text);
    vf_hide_scratch_path(target, listing->scratch);

    vf_json_member(listing->writer, "kind", "link");
    vf_json_member(listing->writer, "target", target->str);
}

static bool put_entry(Listing *listing, const char *path, mode_t mode, GError **error)
{
    vf_json_open(listing->writer, '{');
    if (S_ISREG(mode)) {
        if (!put_file(listing, path, mode, error))
            return false;
    } else if (S_ISLNK(mode)) {
        put_link(listing, path);
    } else if (S_ISDIR(mode)) {
        vf_json_member(listing->writer, "kind", "folder");
    } else {
        vf_json_member(listing->writer, "kind", "special");
    }
    vf_json_close(listing->writer, '}');
    return true;
}

/* The listing is flat: each key is a path from the work directory, and `prefix` is the folder's. */
static bool put_folder_contents(Listing *listing, const char *folder, const char *prefix,
                                GError **error)
{
    /* The program may have made the folder unreadable. */
    chmod(folder, 0700);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return false;

    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        g_autofree char *path = vf_path_join(folder, name);
        g_autofree char *key = vf_path_join(prefix, name);
        struct stat status;
        if (lstat(path, &status) != 0)
            return vf_fail_errno(error, "%s", key);

        vf_json_key(listing->writer, key);
        if (!put_entry(listing, path, status.st_mode, error))
            return false;
        if (S_ISDIR(status.st_mode) && !put_folder_contents(listing, path, key, error))
            return false;
    }
    return true;
}

bool vf_work_dir_put_files(VfJsonWriter *writer, const char *scratch, GError **error)
{
    g_autofree char *work_dir = vf_work_dir_path(scratch);
    Listing listing = {.writer = writer, .scratch = scratch, .bytes_left = VF_MAX_WRITTEN};

    vf_json_open(writer, '{');
    if (!put_folder_contents(&listing, work_dir, "", error))
        return false;
    vf_json_close(writer, '}');
    return true;
}
