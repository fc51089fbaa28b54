#include "verdictfs/base.h"

#include <string.h>
#include <sys/stat.h>

/* g_string_replace would stop at the first NUL. */
void vf_hide_scratch_path(GString *bytes, VfScratch scratch)
{
    const char *rest = bytes->str;
    const char *end = rest + bytes->len;
    size_t length = strlen(scratch.path);
    const char *match = memmem(rest, end - rest, scratch.path, length);
    if (!match)
        return;

    g_autoptr(GString) hidden = g_string_new("");
    while (match) {
        g_string_append_len(hidden, rest, match - rest);
        g_string_append(hidden, scratch.spelling);
        rest = match + length;
        match = memmem(rest, end - rest, scratch.path, length);
    }
    g_string_append_len(hidden, rest, end - rest);

    g_string_truncate(bytes, 0);
    g_string_append_len(bytes, hidden->str, hidden->len);
}

void vf_put_stream(VfJsonWriter *writer, const char *name, const GString *bytes)
{
    vf_json_key(writer, name);
    vf_json_put_lines(writer, bytes->str, bytes->len);
}

typedef struct {
    VfJsonWriter *writer;
    VfScratch scratch;
    size_t bytes_left; /* of VF_MAX_CAPTURED_FILE_BYTES */
} Listing;

static bool put_file(Listing *listing, const char *path, mode_t mode, GError **error)
{
    /* The program may have made the file unreadable. Another link to it may be listed later. */
    chmod(path, 0600);
    g_autoptr(GString) bytes = vf_read_file(path, listing->bytes_left, error);
    chmod(path, mode & ALLPERMS);
    if (!bytes)
        return false;
    listing->bytes_left -= bytes->len;
    vf_hide_scratch_path(bytes, listing->scratch);

    vf_json_member(listing->writer, "kind", (mode & S_IXUSR) ? "executable" : "file");
    vf_put_stream(listing->writer, "lines", bytes);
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

static void put_mode_unless_default(Listing *listing, mode_t mode)
{
    mode_t permissions = mode & ALLPERMS;
    bool is_searchable = S_ISDIR(mode) || (mode & S_IXUSR);
    mode_t usual = is_searchable ? 0755 : 0644;
    if (S_ISLNK(mode) || permissions == usual)
        return;

    g_autofree char *octal = g_strdup_printf("%04o", permissions);
    vf_json_member(listing->writer, "mode", octal);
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

    if (listing->scratch.records_modes)
        put_mode_unless_default(listing, mode);
    vf_json_close(listing->writer, '}');
    return true;
}

static GPtrArray *sorted_names(const char *folder, GError **error)
{
    /* The program may have made the folder unreadable. */
    chmod(folder, 0700);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries))
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, vf_text_compare);
    return names;
}

/* The listing is flat: each key is a path from its top, and `prefix` is the folder's. */
static bool put_folder_contents(Listing *listing, const char *folder, const char *prefix,
                                GError **error)
{
    g_autoptr(GPtrArray) names = sorted_names(folder, error);
    if (!names)
        return false;

    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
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

bool vf_put_files(VfJsonWriter *writer, const char *folder, VfScratch scratch, GError **error)
{
    Listing listing = {
        .writer = writer, .scratch = scratch, .bytes_left = VF_MAX_CAPTURED_FILE_BYTES};

    vf_json_open(writer, '{');
    if (!put_folder_contents(&listing, folder, "", error))
        return false;
    vf_json_close(writer, '}');
    return true;
}

char *vf_signal_name(int number)
{
    const char *abbreviation = sigabbrev_np(number);
    if (!abbreviation)
        return g_strdup_printf("SIG%d", number);
    return g_strconcat("SIG", abbreviation, NULL);
}
