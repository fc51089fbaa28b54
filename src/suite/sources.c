/* The files that make up a fixture. */
#include "entries.h"

/* A backup, "name~", or an auto-save file, "#name#". */
static bool is_editor_backup(const char *name)
{
    return g_str_has_suffix(name, "~") || (*name == '#' && g_str_has_suffix(name, "#"));
}

/* Adds the files below `folder`, with `prefix` in place of the folder's path. */
static void collect_files(const char *folder, const char *prefix, GPtrArray *files)
{
    g_autoptr(GPtrArray) entries = vf_read_entries(folder);
    if (!entries)
        return;

    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (is_editor_backup(entry->name))
            continue;

        g_autofree char *absolute = vf_path_join(folder, entry->name);
        g_autofree char *relative = vf_path_join(prefix, entry->name);
        const char *why_not = NULL;
        VfFileType type = vf_entry_type(absolute, entry->type, &why_not);
        if (type == VF_FILE)
            g_ptr_array_add(files, g_steal_pointer(&relative));
        else if (type == VF_FOLDER && !vf_why_not_to_enter(absolute))
            collect_files(absolute, relative, files);
    }
}

static GPtrArray *sorted_files(const char *folder, const char *prefix)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    collect_files(folder, prefix, files);
    g_ptr_array_sort(files, vf_text_compare);
    return files;
}

GPtrArray *vf_folder_files(const char *folder)
{
    return sorted_files(folder, "");
}

GPtrArray *vf_fixture_files(const VfFixture *fixture)
{
    if (fixture->is_folder) {
        bool is_config_folder = g_str_equal(fixture->local_path, ".");
        return sorted_files(fixture->source, is_config_folder ? "" : fixture->local_path);
    }

    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(files, g_strdup(fixture->entry));
    return files;
}
