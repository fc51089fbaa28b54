/* A fixture's own files. */
#include "entries.h"

#include <string.h>
#include <unistd.h>

static bool is_editor_litter(const char *name)
{
    return g_str_has_suffix(name, "~") || (*name == '#' && g_str_has_suffix(name, "#"));
}

static void collect(const char *source, const char *spelled, GPtrArray *files)
{
    g_autoptr(GPtrArray) entries = vf_read_entries(source);
    for (guint i = 0; entries && i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (is_editor_litter(entry->name))
            continue;
        g_autofree char *inner = vf_path_join(source, entry->name);
        g_autofree char *path = vf_path_join(g_str_equal(spelled, ".") ? "" : spelled, entry->name);
        const char *why = NULL;
        VfFileType type = vf_entry_type(inner, entry->type, &why);
        if (type == VF_FILE)
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (type == VF_FOLDER && !vf_why_not_to_enter(inner))
            collect(inner, path, files);
    }
}

GPtrArray *vf_fixture_files(const VfFixture *fixture)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    if (fixture->is_folder)
        collect(fixture->source, fixture->local_path, files);
    else
        g_ptr_array_add(files, g_strdup(fixture->local_path));
    g_ptr_array_sort(files, vf_text_compare);
    return files;
}
