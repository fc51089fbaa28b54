/* The work folder, and copying a fixture to and from its flat form. */
#include "reduce.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    gint64 bytes, lines;
} Size;

char *vf_reduce_read(const Reduction *reduction, const char *name)
{
    g_autofree char *path = vf_path_join(reduction->work, name);
    GString *text = vf_read_file(path, VF_OUTPUT_LIMIT, NULL);
    return text ? g_string_free(text, FALSE) : g_strdup("");
}

bool vf_reduce_write(const Reduction *reduction, const char *name, const char *text, GError **error)
{
    g_autofree char *path = vf_path_join(reduction->work, name);
    return vf_replace_file(path, text, strlen(text), error);
}

static bool is_all_letters(const char *text)
{
    return text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z)] == '\0';
}

char *vf_reduce_flat_name(const Reduction *reduction, guint index)
{
    /* An extension is kept only if it is plain, so that no odd name reaches C-Vise. */
    const char *extension = strrchr(reduction->files->pdata[index], '.');
    if (!extension || !is_all_letters(extension + 1))
        extension = "";
    return g_strdup_printf("%u%s", index, extension);
}

static char *flat_path(const Reduction *reduction, const char *folder, guint index)
{
    g_autofree char *name = vf_reduce_flat_name(reduction, index);
    return vf_path_join(folder, name);
}

static bool copy_file(const char *from, const char *to, GError **error)
{
    g_autoptr(GString) text = vf_read_file(from, VF_OUTPUT_LIMIT, error);
    if (!text)
        return false;
    return vf_replace_file(to, text->str, text->len, error);
}

bool vf_reduce_flatten(const Reduction *reduction, GError **error)
{
    if (reduction->fixture->test_case)
        return vf_reduce_flatten_case(reduction, error);

    const char *config_folder = reduction->fixture->config->folder;
    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *from = vf_path_join(config_folder, reduction->files->pdata[i]);
        g_autofree char *to = flat_path(reduction, reduction->work, i);
        if (!copy_file(from, to, error))
            return false;
    }
    return true;
}

bool vf_reduce_unflatten(const Reduction *reduction, const char *folder, const char *path,
                         GError **error)
{
    if (reduction->fixture->test_case)
        return vf_reduce_write_case(reduction, folder, path, error);

    for (guint i = 0; i < reduction->files->len; i++) {
        /* For a fixture that is a single file, `in_fixture` is "" and the copy is `path` itself. */
        const char *file = reduction->files->pdata[i];
        const char *in_fixture = vf_path_below(file, reduction->fixture->local_path);

        g_autofree char *from = flat_path(reduction, folder, i);
        g_autofree char *to = vf_path_join(path, in_fixture ? in_fixture : file);
        if (!copy_file(from, to, error))
            return false;

        g_autofree char *original = vf_path_join(reduction->fixture->config->folder, file);
        if (access(original, X_OK) == 0 && chmod(to, 0755) != 0)
            return vf_fail_errno(error, "%s", to);
    }
    return true;
}

bool vf_reduce_place(const Reduction *reduction, const char *folder, VfFixture **fixture,
                     GError **error)
{
    if (reduction->fixture->test_case) {
        *fixture = vf_reduce_case_candidate(reduction, folder, error);
        return *fixture != NULL;
    }

    /* With its whole path, so that ".." leads to the same companions as from the original. */
    g_autofree char *root = vf_path_join(folder, "copy");
    g_autofree char *path = g_build_filename(root, reduction->fixture->source, NULL);
    vf_remove_tree(root);
    if (!vf_reduce_unflatten(reduction, folder, path, error))
        return false;
    if (!vf_reduce_link_companions(reduction, root, error))
        return false;

    *fixture = vf_fixture_moved(reduction->fixture, path);
    return true;
}

static gint64 count_lines(const GString *text)
{
    gint64 lines = 0;
    for (size_t at = 0; at < text->len; at++) {
        bool is_last_byte = at == text->len - 1;
        if (text->str[at] == '\n' || is_last_byte)
            lines++;
    }
    return lines;
}

static bool measure(const Reduction *reduction, const char *folder, Size *size, GError **error)
{
    *size = (Size){0};
    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *path = flat_path(reduction, folder, i);
        g_autoptr(GString) text = vf_read_file(path, VF_OUTPUT_LIMIT, error);
        if (!text)
            return false;

        size->bytes += (gint64)text->len;
        size->lines += count_lines(text);
    }
    return true;
}

/* Each probe that finds a better candidate writes the output itself, so that the best one survives
 * however the reduction ends. */
bool vf_reduce_keep_if_best(const Reduction *reduction, const char *folder, GError **error)
{
    /* Probes run in parallel. */
    VF_AUTO_FD int lock = open(reduction->work, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);

    Size size;
    if (!measure(reduction, folder, &size, error))
        return false;

    /* The file starts with the number of bytes. */
    g_autofree char *best = vf_reduce_read(reduction, BEST_FILE);
    if (*best && size.bytes > g_ascii_strtoll(best, NULL, 10))
        return true;

    if (!vf_reduce_unflatten(reduction, folder, reduction->output, error))
        return false;
    g_autofree char *text =
        g_strdup_printf("%lld bytes, %lld lines", (long long)size.bytes, (long long)size.lines);
    return vf_reduce_write(reduction, BEST_FILE, text, error);
}

void vf_reduce_show_size(const Reduction *reduction, GString *shown)
{
    g_autofree char *size = vf_reduce_read(reduction, BEST_FILE);
    if (g_str_equal(size, shown->str))
        return;

    g_string_assign(shown, size);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, ERASE_LINE "%s", size);
    else
        fprintf(stderr, "%s\n", size);
}
