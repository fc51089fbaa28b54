/* Looking into parsed JSON. */
#include "verdictfs/base.h"

#include <string.h>

static bool has_key(const VfJson *member, const char *key)
{
    size_t length = strlen(key);
    bool has_escape = memchr(member->key, '\\', member->key_length) != NULL;
    if (!has_escape) {
        size_t length_without_quotes = member->key_length - 2;
        return length_without_quotes == length && memcmp(member->key + 1, key, length) == 0;
    }

    g_autoptr(GString) name = g_string_new(NULL);
    vf_json_unquote(name, member->key, member->key_length);
    return name->len == length && g_str_equal(name->str, key);
}

const VfJson *vf_json_get(const VfJson *object, const char *key)
{
    VF_JSON_EACH (member, object)
        if (member->key && has_key(member, key))
            return member;
    return NULL;
}

const char *vf_json_string(VfArena *arena, const VfJson *value)
{
    if (!value || value->type != VF_JSON_STRING)
        return NULL;

    g_autoptr(GString) text = g_string_new(NULL);
    vf_json_unquote(text, value->text, value->length);
    return vf_arena_strndup(arena, text->str, text->len);
}

gint64 vf_json_int(const VfJson *value, gint64 fallback)
{
    char digits[sizeof "-9223372036854775808"] = "";
    if (!value || value->type != VF_JSON_NUMBER || value->length >= sizeof digits)
        return fallback;

    memcpy(digits, value->text, value->length);
    gint64 number;
    if (!g_ascii_string_to_signed(digits, 10, G_MININT64, G_MAXINT64, &number, NULL))
        return fallback;
    return number;
}

bool vf_json_is_true(const VfJson *value)
{
    return value && value->type == VF_JSON_BOOL && *value->text == 't';
}
