#include "fields.h"

/* The fields that a record may lack, because their parent is null or they are empty. */
static const char OPTIONAL_FIELDS[] = "failure.code failure.message failure.origin trap.code "
                                      "trap.message trap.frames trap.dropped end.crash";

static bool has_field(const VfJson *record, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    const VfJson *value = record;
    for (char **key = keys; *key; key++)
        value = vf_json_get(value, *key);
    return value && value != record;
}

static bool any_starts_with(char **paths, const char *prefix)
{
    for (char **path = paths; *path; path++) {
        if (g_str_has_prefix(*path, prefix))
            return true;
    }
    return false;
}

/* `prefix` is the value's own path with a dot after it, or "" for the record. */
static void put_selected(VfJsonWriter *writer, const VfJson *value, const char *prefix,
                         char **paths)
{
    if (value->type != VF_JSON_OBJECT) {
        vf_json_put_value(writer, value);
        return;
    }

    vf_json_open(writer, '{');
    VF_JSON_EACH (member, value) {
        g_autoptr(GString) path = g_string_new(prefix);
        vf_json_unquote(path, member->key, member->key_length);
        g_autofree char *inner_prefix = g_strconcat(path->str, ".", NULL);

        if (g_strv_contains((const char *const *)paths, path->str)) {
            vf_json_spelled_key(writer, member->key, member->key_length);
            vf_json_put_value(writer, member);
        } else if (any_starts_with(paths, inner_prefix)) {
            vf_json_spelled_key(writer, member->key, member->key_length);
            put_selected(writer, member, inner_prefix, paths);
        }
    }
    vf_json_close(writer, '}');
}

GString *vf_select_fields(const VfJson *record, const char *list, GError **error)
{
    g_auto(GStrv) paths = g_strsplit(list, ",", 0);
    if (!paths[0]) {
        vf_fail(error, "--fields names no field");
        return NULL;
    }

    for (char **path = paths; *path; path++) {
        g_strstrip(*path);
        if (!has_field(record, *path) && !vf_is_one_of(*path, OPTIONAL_FIELDS)) {
            vf_fail(error, "--fields: the record has no field '%s'", *path);
            return NULL;
        }
    }

    VfJsonWriter writer = {.out = g_string_new("")};
    put_selected(&writer, record, "", paths);
    return writer.out;
}
