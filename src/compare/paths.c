#include "paths.h"

void vf_append_step(GString *path, const VfJson *value)
{
    if (!value->key) {
        vf_json_path_index(path, value->index);
        return;
    }

    g_autoptr(GString) key = g_string_new(NULL);
    vf_json_unquote(key, value->key, value->key_length);
    vf_json_path_key(path, key->str, key->len);
}

PathCursor vf_path_cursor_at(const VfJson *root)
{
    return (PathCursor){.value = root,
                        .path = g_string_new(NULL),
                        .lengths = g_array_new(FALSE, FALSE, sizeof(gsize))};
}

void vf_path_cursor_clear(PathCursor *cursor)
{
    vf_string_free(cursor->path);
    g_array_unref(cursor->lengths);
}

static bool contains(const VfJson *outer, const VfJson *value)
{
    return outer->text <= value->text && value->text < outer->text + outer->length;
}

static void go_up(PathCursor *cursor)
{
    guint last = cursor->lengths->len - 1;
    g_string_truncate(cursor->path, g_array_index(cursor->lengths, gsize, last));
    g_array_set_size(cursor->lengths, last);
    cursor->value = cursor->value->parent;
}

static void go_down_to(PathCursor *cursor, const VfJson *value)
{
    if (value == cursor->value)
        return;
    go_down_to(cursor, value->parent);

    g_array_append_val(cursor->lengths, cursor->path->len);
    vf_append_step(cursor->path, value);
    cursor->value = value;
}

const char *vf_path_cursor_move(PathCursor *cursor, const VfJson *value)
{
    while (!contains(cursor->value, value))
        go_up(cursor);
    go_down_to(cursor, value);

    return cursor->path->len ? cursor->path->str : ".";
}
