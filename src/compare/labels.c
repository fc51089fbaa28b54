#include "labels.h"

#include <string.h>

/* Gives the label to its path, and to each path above it that has none yet. */
static void add_label(GHashTable *by_path, const char *path, const char *label)
{
    g_hash_table_insert(by_path, g_strdup(path), (void *)label);

    for (size_t length = strlen(path); length > 0; length--) {
        bool is_root = length == 1;
        if (!is_root && path[length] != '.' && path[length] != '[')
            continue;

        g_autofree char *above = g_strndup(path, length);
        if (g_hash_table_contains(by_path, above))
            return;
        g_hash_table_insert(by_path, g_steal_pointer(&above), (void *)label);
    }
}

static GHashTable *read_labels(VfArena *arena, const GString *notes)
{
    /* Notes can be large, so those without it are not parsed. */
    if (!strstr(notes->str, "\"labels\""))
        return NULL;

    const VfJson *object =
        vf_json_get(vf_json_parse(arena, notes->str, notes->len, NULL), "labels");
    GHashTable *by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VF_JSON_EACH (member, object) {
        const char *label = vf_json_string(arena, member);
        if (!member->key || !label || !*label)
            continue;

        g_autoptr(GString) path = g_string_new(NULL);
        vf_json_unquote(path, member->key, member->key_length);
        add_label(by_path, path->str, label);
    }
    return by_path;
}

const char *vf_label_at(Labels *labels, VfArena *arena, const char *path)
{
    if (!labels->is_read) {
        labels->by_path = read_labels(arena, labels->notes);
        labels->is_read = true;
    }
    return labels->by_path ? g_hash_table_lookup(labels->by_path, path) : NULL;
}

void vf_labels_clear(Labels *labels)
{
    g_clear_pointer(&labels->by_path, g_hash_table_unref);
}
