/* The table of languages: the built-in one, and users' additions to it. */
#include "compile.h"

#include <string.h>

enum {
    MAX_TABLE_SIZE = 16 << 20
};

static const char *const KEYS[] = {"extensions", "check", "env",    "require",
                                   "rename",     "noise", "broken", NULL};

static Language *find(const VfList *table, const char *name)
{
    for (guint i = 0; i < table->len; i++) {
        Language *language = table->at[i];
        if (strcmp(language->name, name) == 0)
            return language;
    }
    return NULL;
}

static const char **split(VfArena *arena, const char *value, GError **error)
{
    int count = 0;
    g_auto(GStrv) words = NULL;
    if (*value && !g_shell_parse_argv(value, &count, &words, error))
        return NULL;
    const char **list = VF_NEW_ARRAY(arena, const char *, count + 1);
    for (int i = 0; i < count; i++)
        list[i] = vf_arena_strdup(arena, words[i]);
    return list;
}

static bool set_extensions(VfArena *arena, Language *language, const char *value, GError **error)
{
    language->extensions = split(arena, value, error);
    for (const char **word = language->extensions; word && *word; word++) {
        *word += **word == '.';
        if (!**word || strchr(*word, '/'))
            return vf_fail(error, "'%s' is no extension", *word);
    }
    return language->extensions;
}

static bool set_env(VfArena *arena, Language *language, const char *value, GError **error)
{
    language->env = split(arena, value, error);
    for (const char **word = language->env; word && *word; word++)
        if (**word == '=' || !strchr(*word, '='))
            return vf_fail(error, "'%s' is not NAME=VALUE", *word);
    return language->env;
}

static bool add_check(VfArena *arena, Language *language, const char *value, GError **error)
{
    const char **words = split(arena, value, error);
    if (!words)
        return false;
    vf_list_push(arena, &language->checks, words);
    for (; *words; words++)
        if (strstr(*words, "{file}"))
            return true;
    return vf_fail(error, "the command has no {file}, so it would check nothing");
}

static bool set_pattern(VfArena *arena, const char **pattern, const char *value, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new(value, G_REGEX_RAW, 0, error);
    *pattern = *value ? vf_arena_strdup(arena, value) : NULL;
    return regex;
}

static bool is_check(const char *key)
{
    return strcmp(key, "check") == 0 || g_str_has_prefix(key, "check.");
}

static bool set_key(VfArena *arena, Language *language, const char *key, const char *value,
                    GError **error)
{
    if (is_check(key))
        return add_check(arena, language, value, error);
    if (strcmp(key, "extensions") == 0)
        return set_extensions(arena, language, value, error);
    if (strcmp(key, "env") == 0)
        return set_env(arena, language, value, error);
    const char **pattern = strcmp(key, "require") == 0  ? &language->require
                           : strcmp(key, "rename") == 0 ? &language->rename
                           : strcmp(key, "noise") == 0  ? &language->noise
                           : strcmp(key, "broken") == 0 ? &language->broken
                                                        : NULL;
    return pattern ? set_pattern(arena, pattern, value, error)
                   : vf_fail(error, "unknown key; did you mean '%s'?", vf_text_nearest(key, KEYS));
}

static bool read_section(VfArena *arena, Language *language, GKeyFile *file, GError **error)
{
    VfList inherited = language->checks;
    language->checks = (VfList){0};
    g_auto(GStrv) keys = g_key_file_get_keys(file, language->name, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = g_key_file_get_value(file, language->name, *key, NULL);
        if (!set_key(arena, language, *key, g_strstrip(value), error)) {
            g_prefix_error(error, "%s: ", *key);
            return false;
        }
    }
    if (!language->checks.len)
        language->checks = inherited;
    if (!language->extensions || !*language->extensions)
        return vf_fail(error, "needs the key 'extensions'");
    return language->checks.len || vf_fail(error, "needs the key 'check'");
}

bool languages_parse(VfArena *arena, VfList *table, const char *origin, const char *text,
                     GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    for (char **name = names; *name; name++) {
        Language *language = find(table, *name);
        if (!language) {
            language = VF_NEW(arena, Language);
            language->name = vf_arena_strdup(arena, *name);
            vf_list_push(arena, table, language);
        }
        if (!read_section(arena, language, file, error)) {
            g_prefix_error(error, "%s: [%s] ", origin, *name);
            return false;
        }
    }
    return true;
}

bool languages_load(VfArena *arena, VfList *table, const char *path, GError **error)
{
    g_autoptr(GString) text = vf_read_file(path, MAX_TABLE_SIZE, error);
    if (!text)
        return false;
    vf_text_clean(text);
    if (!g_utf8_validate_len(text->str, text->len, NULL))
        return vf_fail(error, "%s: is not UTF-8 text", path);
    return languages_parse(arena, table, path, text->str, error);
}

const Language *language_named(const VfList *table, const char *name, GError **error)
{
    const Language *language = find(table, name);
    if (language)
        return language;
    g_autofree const char **names = g_new0(const char *, table->len + 1);
    for (guint i = 0; i < table->len; i++)
        names[i] = ((const Language *)table->at[i])->name;
    vf_fail(error, "unknown language '%s'; did you mean '%s'? --list shows them all", name,
            vf_text_nearest(name, names));
    return NULL;
}

const Language *language_of_file(const VfList *table, const char *path, GError **error)
{
    const char *dot = strrchr(path, '.');
    /* Backwards, so that a user's language can take an extension over. */
    for (guint i = table->len; dot && i-- > 0;) {
        const Language *language = table->at[i];
        if (g_strv_contains(language->extensions, dot + 1))
            return language;
    }
    vf_fail(error, "%s: no language has this extension; name one with --language", path);
    return NULL;
}
