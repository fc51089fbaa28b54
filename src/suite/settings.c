/* Finds the section and the key that each line of a config, or each --set, is about. */
#include "settings.h"

#include <string.h>

static bool fail_unknown(GError **error, const char *what, const char *name, GPtrArray *known)
{
    g_ptr_array_add(known, NULL);
    const char *nearest = vf_text_nearest(name, (const char *const *)known->pdata);
    return vf_fail(error, "unknown %s '%s'; did you mean '%s'?", what, name, nearest);
}

static bool find_section(Setting *setting, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Section *section = VF_SECTIONS; section->name; section++) {
        if (g_str_equal(section->name, name)) {
            setting->section = section;
            return true;
        }
        g_ptr_array_add(known, (char *)section->name);
    }
    return fail_unknown(error, "section", name, known);
}

/* `header` is SECTION or SECTION:VARIANT. */
static bool read_header(VfArena *arena, Setting *setting, const char *header, GError **error)
{
    char *name = vf_arena_strdup(arena, header);
    char *colon = strchr(name, ':');
    setting->variant = NULL;
    if (colon) {
        *colon = '\0';
        setting->variant = g_strstrip(colon + 1);
    }

    if (!find_section(setting, g_strstrip(name), error))
        return false;
    if (setting->variant && !setting->section->keys)
        return vf_fail(error, "to exclude for one variant, write 'GLOB:%s = reason' in [exclude]",
                       setting->variant);
    return true;
}

static bool find_key(Setting *setting, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Key *key = setting->section->keys; key->name; key++) {
        g_ptr_array_add(known, (char *)key->name);
        if (!g_str_equal(key->name, name))
            continue;

        if (setting->variant && vf_is_one_of(name, VF_KEYS_FOR_ALL_VARIANTS))
            return vf_fail(error, "'%s' holds for all variants, so it belongs in [%s]", name,
                           setting->section->name);
        setting->key = key;
        return true;
    }
    return fail_unknown(error, "key", name, known);
}

static bool is_command(const Key *key)
{
    return vf_is_one_of(key->name, "command shell");
}

/* The same for two settings that can't both hold. */
static char *slot_of(const Setting *setting)
{
    const char *key = is_command(setting->key) ? "command" : setting->key->name;
    if (setting->variant)
        return g_strdup_printf("%s:%s.%s", setting->section->name, setting->variant, key);
    return g_strdup_printf("%s.%s", setting->section->name, key);
}

static void add_setting(VfArena *arena, Settings *settings, const Setting *setting)
{
    Setting *copy = VF_NEW(arena, Setting);
    *copy = *setting;
    vf_list_push(arena, &settings->settings, copy);
}

typedef struct {
    VfArena *arena;
    Settings settings;
    Setting next;       /* its section is NULL before the first header */
    const char *header; /* as written */
    GHashTable *slots;  /* slot → the Key that has it */
} Reader;

static bool read_pair(Reader *reader, const VfIniLine *line, GError **error)
{
    Setting *setting = &reader->next;
    if (!find_key(setting, line->name, error))
        return false;

    g_autofree char *slot = slot_of(setting);
    const Key *earlier = g_hash_table_lookup(reader->slots, slot);
    if (earlier == setting->key)
        return vf_fail(error, "'%s' is set twice in [%s]", line->name, reader->header);
    if (earlier)
        return vf_fail(error, "[%s] has both '%s' and '%s'", reader->header, earlier->name,
                       line->name);
    g_hash_table_insert(reader->slots, g_steal_pointer(&slot), (void *)setting->key);

    setting->value = line->value;
    add_setting(reader->arena, &reader->settings, setting);
    return true;
}

static bool read_line(Reader *reader, const VfIniLine *line, GError **error)
{
    if (line->kind == VF_INI_HEADER) {
        reader->header = line->name;
        return read_header(reader->arena, &reader->next, line->name, error);
    }
    if (line->kind == VF_INI_BAD_HEADER)
        return vf_fail(error, "expected ']' at the end of the line");

    const Section *section = reader->next.section;
    if (!section)
        return vf_fail(error, "expected a section, such as [suite], before this line");
    if (!section->keys) {
        vf_list_push(reader->arena, &reader->settings.exclusions, line);
        return true;
    }
    if (line->kind != VF_INI_PAIR)
        return vf_fail(error, "expected 'key = value'");
    return read_pair(reader, line, error);
}

Settings vf_settings_parse(VfArena *arena, const char *name, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.arena = arena, .slots = slots};

    VfList lines = vf_ini_parse(arena, text, VF_INI_CONFIG);
    for (guint i = 0; i < lines.len && !error; i++) {
        const VfIniLine *line = lines.at[i];
        reader.next.origin = vf_arena_printf(arena, "%s:%d", name, line->number);
        read_line(&reader, line, &error);
    }

    if (error)
        reader.settings.problem =
            vf_arena_printf(arena, "%s: %s", reader.next.origin, error->message);
    return reader.settings;
}

static bool read_assignment(VfArena *arena, Setting *setting, const char *assignment,
                            GError **error)
{
    char *value = vf_arena_strdup(arena, assignment);
    char *header = strsep(&value, "=");
    char *dot = strrchr(header, '.');
    if (!value || !dot)
        return vf_fail(error, "expected SECTION.KEY=VALUE, such as suite.timeout=5");
    *dot = '\0';

    if (!read_header(arena, setting, header, error))
        return false;
    if (!setting->section->keys)
        return vf_fail(error, "[%s] has no keys to set", setting->section->name);

    setting->value = g_strstrip(value);
    return find_key(setting, g_strstrip(dot + 1), error);
}

void vf_settings_override(VfArena *arena, Settings *settings, const char *assignment)
{
    if (settings->problem)
        return;

    g_autoptr(GError) error = NULL;
    Setting setting = {
        .origin = vf_arena_printf(arena, "--set %s", assignment),
        .is_override = true,
    };
    if (!read_assignment(arena, &setting, assignment, &error)) {
        settings->problem = vf_arena_printf(arena, "%s: %s", setting.origin, error->message);
        return;
    }

    g_autofree char *slot = slot_of(&setting);
    for (guint i = 0; i < settings->settings.len; i++) {
        Setting *earlier = settings->settings.at[i];
        g_autofree char *earlier_slot = slot_of(earlier);
        if (g_str_equal(slot, earlier_slot)) {
            *earlier = setting;
            return;
        }
    }
    add_setting(arena, settings, &setting);
}
