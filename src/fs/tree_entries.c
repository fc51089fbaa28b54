/* The entries of a computed tree, and their names. */
#include "computed.h"

#include <limits.h>

/* No escaped text has this in it, so a name that was cut short differs from every other. */
#define CUT_MARK "%~"

TreeEntry *vf_tree_entry_new(char *name, NodeKind kind, GString *contents)
{
    TreeEntry *entry = g_new(TreeEntry, 1);
    *entry = (TreeEntry){.kind = kind, .contents = contents};
    entry->name = name;
    return entry;
}

void vf_tree_entry_free(TreeEntry *entry)
{
    g_free(entry->name);
    g_free(entry->fixture_path);
    vf_string_free(entry->contents);
    g_clear_pointer(&entry->by_name, g_hash_table_unref);
    g_clear_pointer(&entry->children, g_ptr_array_unref);
    g_free(entry);
}

TreeEntry *vf_tree_entry_add(TreeEntry *directory, char *name, NodeKind kind, GString *contents)
{
    if (!directory->children) {
        directory->children = g_ptr_array_new_with_free_func((GDestroyNotify)vf_tree_entry_free);
        directory->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    }

    TreeEntry *entry = vf_tree_entry_new(name, kind, contents);
    g_ptr_array_add(directory->children, entry);
    g_hash_table_insert(directory->by_name, entry->name, entry);
    return entry;
}

const TreeEntry *vf_tree_entry_child(const TreeEntry *directory, const char *name)
{
    if (!directory || !directory->by_name)
        return NULL;
    return g_hash_table_lookup(directory->by_name, name);
}

void vf_tree_entry_depends_on(TreeEntry *entry, const VfFixture *fixture, VfHash version)
{
    entry->fixture_path = g_strdup(fixture->path);
    entry->version = version;
}

/* The name keeps its start, and ends with a hash of the whole. */
static void cut_short(GString *name)
{
    VfHashText hash = vf_hash_text(vf_hash(name->str, name->len));
    size_t room = NAME_MAX - strlen(CUT_MARK) - strlen(hash.text);
    if (name->len > room) {
        const char *end = g_utf8_find_prev_char(name->str, name->str + room + 1);
        g_string_truncate(name, end - name->str);
    }

    g_string_append(name, CUT_MARK);
    g_string_append(name, hash.text);
}

char *vf_tree_entry_name(const char *text, const char *kept)
{
    GString *name = g_string_new(NULL);

    /* `*` would miss a name that starts with a dot, and a command would take `-x` for an option. */
    if (text[0] == '.' || text[0] == '-' || g_str_equal(text, CAUSE_FILE_NAME)) {
        g_string_printf(name, "%%%02X", (unsigned)text[0]);
        text++;
    }
    g_string_append_uri_escaped(name, text, kept, /*allow_utf8=*/TRUE);

    if (name->len == 0 || name->len > NAME_MAX)
        cut_short(name);
    return g_string_free(name, FALSE);
}
