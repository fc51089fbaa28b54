/* Reads the files to check, and copies them into the folder where the tool runs. */
#include "compile.h"

#include <string.h>
#include <sys/stat.h>

void code_clear(Code *code)
{
    for (guint i = 0; i < code->files.len; i++) {
        CodeFile *file = code->files.at[i];
        vf_string_free(file->text);
    }
}

CodeFile *code_add_text(Code *code, const char *name, GString *text)
{
    CodeFile *file = VF_NEW(code->arena, CodeFile);
    file->name = vf_arena_strdup(code->arena, name);
    file->text = text;

    vf_list_push(code->arena, &code->files, file);
    code->size += text->len;
    return file;
}

static bool add_file(Code *code, const char *path, const char *name, GError **error)
{
    GString *text = vf_read_file(path, MAX_CODE_SIZE, error);
    if (!text)
        return false;

    CodeFile *file = code_add_text(code, name, text);
    file->path = vf_arena_strdup(code->arena, path);
    if (code->size > MAX_CODE_SIZE)
        return vf_fail(error, "%s: with it, the code is over %d MiB", path, MAX_CODE_SIZE >> 20);
    if (code->files.len > MAX_FILES)
        return vf_fail(error, "%s: with it, there are over %d files", path, MAX_FILES);
    return true;
}

static char *common_folder(const char *const *paths)
{
    char *folder = g_canonicalize_filename(paths[0], NULL);
    vf_path_go_up(folder);

    for (guint i = 1; paths[i]; i++) {
        g_autofree char *path = g_canonicalize_filename(paths[i], NULL);
        while (!vf_path_below(path, folder))
            vf_path_go_up(folder);
    }
    return folder;
}

bool code_add_files(Code *code, const char *const *paths, GError **error)
{
    g_autofree char *folder = common_folder(paths);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; paths[i]; i++) {
        g_autofree char *path = g_canonicalize_filename(paths[i], NULL);
        bool is_new = g_hash_table_add(seen, g_strdup(path));
        if (is_new && !add_file(code, paths[i], vf_path_below(path, folder), error))
            return false;
    }

    code->entry = code->files.at[0];
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* `below` is the path from `root` of the folder to list. */
static bool list_below(VfArena *arena, const char *root, const char *below, VfList *names,
                       GError **error)
{
    g_autofree char *folder = g_build_filename(root, below, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return false;

    for (const char *last = g_dir_read_name(listing); last; last = g_dir_read_name(listing)) {
        g_autofree char *name = vf_path_join(below, last);
        g_autofree char *path = g_build_filename(root, name, NULL);
        struct stat state;
        if (lstat(path, &state) != 0)
            return vf_fail_errno(error, "%s", path);

        if (!S_ISDIR(state.st_mode))
            vf_list_push(arena, names, vf_arena_strdup(arena, name));
        else if (!list_below(arena, root, name, names, error))
            return false;

        if (names->len > MAX_FILES)
            return vf_fail(error, "%s: holds over %d files", root, MAX_FILES);
    }
    return true;
}

bool list_folder(VfArena *arena, const char *folder, VfList *names, GError **error)
{
    if (!list_below(arena, folder, "", names, error))
        return false;

    if (names->len > 0)
        qsort(names->at, names->len, sizeof *names->at, compare_names);
    return true;
}

bool code_add_folder(Code *code, const char *folder, GError **error)
{
    VfList names = {0};
    if (!list_folder(code->arena, folder, &names, error))
        return false;
    if (names.len == 0)
        return vf_fail(error, "%s: holds no file", folder);

    for (guint i = 0; i < names.len; i++) {
        g_autofree char *path = g_build_filename(folder, names.at[i], NULL);
        if (!add_file(code, path, names.at[i], error))
            return false;
    }
    return true;
}

bool code_copy(const Code *code, const char *folder, const char *const *omit, GError **error)
{
    vf_empty_folder(folder);
    for (guint i = 0; i < code->files.len; i++) {
        const CodeFile *file = code->files.at[i];
        if (file_is_one_of(file, omit))
            continue;

        g_autofree char *copy = vf_path_join(folder, file->name);
        if (!vf_replace_file(copy, file->text->str, file->text->len, error))
            return false;
    }
    return true;
}

bool file_is_blank(const CodeFile *file)
{
    const char bom[] = "\xEF\xBB\xBF";
    const GString *text = file->text;
    size_t start = g_str_has_prefix(text->str, bom) ? strlen(bom) : 0;
    return start + strspn(text->str + start, " \t\r\n\f\v") == text->len;
}

bool file_is_one_of(const CodeFile *file, const char *const *names)
{
    g_autofree char *last = g_path_get_basename(file->name);
    return names && g_strv_contains(names, last);
}
