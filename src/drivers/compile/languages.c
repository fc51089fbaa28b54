/* The table of languages: the built-in one, and users' additions to it. */
#include "compile.h"

#include <string.h>

enum {
    MAX_TABLE_SIZE = 16 << 20
};

/* Splits a value as a shell would. The list ends with NULL. */
static const char **split_words(VfArena *arena, const char *value, GError **error)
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

static bool read_extensions(VfArena *arena, const char *value, void *field, GError **error)
{
    const char **words = split_words(arena, value, error);
    if (!words)
        return false;

    for (guint i = 0; words[i]; i++) {
        if (*words[i] == '.')
            words[i]++;
        if (!*words[i] || strchr(words[i], '/'))
            return vf_fail(error, "'%s' is no extension", words[i]);
    }

    const char ***extensions = field;
    *extensions = words;
    return true;
}

static bool read_env(VfArena *arena, const char *value, void *field, GError **error)
{
    const char **words = split_words(arena, value, error);
    if (!words)
        return false;

    for (guint i = 0; words[i]; i++)
        if (*words[i] == '=' || !strchr(words[i], '='))
            return vf_fail(error, "'%s' is not NAME=VALUE", words[i]);

    const char ***env = field;
    *env = words;
    return true;
}

static bool read_words(VfArena *arena, const char *value, void *field, GError **error)
{
    const char **words = split_words(arena, value, error);
    if (!words)
        return false;

    const char ***list = field;
    *list = words[0] ? words : NULL;
    return true;
}

static bool read_check(VfArena *arena, const char *value, void *field, GError **error)
{
    const char **words = split_words(arena, value, error);
    if (!words)
        return false;
    if (!command_uses(words, "{file}"))
        return vf_fail(error, "the command has no {file}, so it would check nothing");

    vf_list_push(arena, field, words);
    return true;
}

static bool read_package_check(VfArena *arena, const char *value, void *field, GError **error)
{
    const char **words = split_words(arena, value, error);
    if (!words)
        return false;

    int kinds = command_uses(words, "{file}") + command_uses(words, "{files}") +
                command_uses(words, "{dir}");
    if (kinds != 1)
        return vf_fail(error, "the command needs just one of {file}, {files} and {dir}");

    vf_list_push(arena, field, words);
    return true;
}

/* A line of code, in which "\n" ends a line. */
static bool read_code(VfArena *arena, const char *value, void *field, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) text = g_string_new(value);
    g_string_replace(text, "\\n", "\n", 0);

    const char **code = field;
    *code = *value ? vf_arena_printf(arena, "%s\n", text->str) : NULL;
    return true;
}

static bool read_pattern(VfArena *arena, const char *value, void *field, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new(value, G_REGEX_RAW, 0, error);
    if (!regex)
        return false;

    const char **pattern = field;
    *pattern = *value ? vf_arena_strdup(arena, value) : NULL;
    return true;
}

typedef struct {
    const char *name;
    bool (*read)(VfArena *arena, const char *value, void *field, GError **error);
    size_t offset; /* of its field in Language */
} Key;

static const Key KEYS[] = {
    {.name = "extensions", .read = read_extensions, .offset = offsetof(Language, extensions)},
    {.name = "check", .read = read_check, .offset = offsetof(Language, checks)},
    {.name = "env", .read = read_env, .offset = offsetof(Language, env)},
    {.name = "require", .read = read_pattern, .offset = offsetof(Language, require)},
    {.name = "rename", .read = read_pattern, .offset = offsetof(Language, rename)},
    {.name = "noise", .read = read_pattern, .offset = offsetof(Language, noise)},
    {.name = "broken", .read = read_pattern, .offset = offsetof(Language, broken)},
    {.name = "sample", .read = read_code, .offset = offsetof(Language, sample)},
    {.name = "package", .read = read_package_check, .offset = offsetof(Language, package_checks)},
    {.name = "then", .read = read_words, .offset = offsetof(Language, then)},
    {.name = "list", .read = read_words, .offset = offsetof(Language, list)},
    {.name = "package_env", .read = read_env, .offset = offsetof(Language, package_env)},
    {.name = "headers", .read = read_extensions, .offset = offsetof(Language, headers)},
    {.name = "includer", .read = read_code, .offset = offsetof(Language, includer)},
    {.name = "interpreters", .read = read_words, .offset = offsetof(Language, interpreters)},
    {.name = "manifests", .read = read_words, .offset = offsetof(Language, manifests)},
    {.name = "roots", .read = read_words, .offset = offsetof(Language, roots)},
    {.name = "lone_flags", .read = read_words, .offset = offsetof(Language, lone_flags)},
    {.name = "omit", .read = read_words, .offset = offsetof(Language, omit)},
    {.name = "may_be_empty", .read = read_words, .offset = offsetof(Language, may_be_empty)},
    {.name = "too_old", .read = read_pattern, .offset = offsetof(Language, too_old)},
};

/* "check.2" and the like are further checks. */
static const char *key_name(const VfIniLine *pair)
{
    if (g_str_has_prefix(pair->name, "check."))
        return "check";
    if (g_str_has_prefix(pair->name, "package."))
        return "package";
    return pair->name;
}

static bool set_key(VfArena *arena, Language *language, const VfIniLine *pair, GError **error)
{
    const char *name = key_name(pair);

    const char *known[G_N_ELEMENTS(KEYS) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (g_str_equal(KEYS[i].name, name))
            return KEYS[i].read(arena, pair->value, (char *)language + KEYS[i].offset, error);
        known[i] = KEYS[i].name;
    }
    return vf_fail(error, "unknown key; did you mean '%s'?", vf_text_nearest(name, known));
}

/* All that one file says about a language, which may be under several headers. */
typedef struct {
    const VfIniLine *header; /* the first */
    VfList pairs;            /* VfIniLine, one for each key */
} Section;

static Section *find_or_add_section(VfArena *arena, VfList *sections, const VfIniLine *header)
{
    for (guint i = 0; i < sections->len; i++) {
        Section *section = sections->at[i];
        if (g_str_equal(section->header->name, header->name))
            return section;
    }

    Section *section = VF_NEW(arena, Section);
    section->header = header;
    vf_list_push(arena, sections, section);
    return section;
}

/* A repeated key keeps its position and takes the later value. */
static void add_pair(VfArena *arena, Section *section, VfIniLine *pair)
{
    for (guint i = 0; i < section->pairs.len; i++) {
        const VfIniLine *earlier = section->pairs.at[i];
        if (g_str_equal(earlier->name, pair->name)) {
            section->pairs.at[i] = pair;
            return;
        }
    }
    vf_list_push(arena, &section->pairs, pair);
}

static bool collect_sections(VfArena *arena, const char *text, VfList *sections, GError **error)
{
    VfList lines = vf_ini_parse(arena, text, VF_INI_KEY_FILE);
    Section *section = NULL;
    for (guint i = 0; i < lines.len; i++) {
        VfIniLine *line = lines.at[i];
        if (line->kind == VF_INI_HEADER)
            section = find_or_add_section(arena, sections, line);
        else if (line->kind != VF_INI_PAIR)
            return vf_fail(error, "line %d: '%s' is neither '[language]' nor 'key = value'",
                           line->number, line->text);
        else if (!section)
            return vf_fail(error, "line %d: expected '[language]' before this line", line->number);
        else
            add_pair(arena, section, line);
    }
    return true;
}

static Language *find_language(const VfList *table, const char *name)
{
    for (guint i = 0; i < table->len; i++) {
        Language *language = table->at[i];
        if (g_str_equal(language->name, name))
            return language;
    }
    return NULL;
}

static Language *find_or_add_language(VfArena *arena, VfList *table, const char *name)
{
    Language *language = find_language(table, name);
    if (language)
        return language;

    language = VF_NEW(arena, Language);
    language->name = name;
    vf_list_push(arena, table, language);
    return language;
}

/* A section that sets one command replaces them all, with what holds only for them. */
static void forget_replaced_commands(Language *language, const Section *section)
{
    for (guint i = 0; i < section->pairs.len; i++) {
        const char *name = key_name(section->pairs.at[i]);
        bool is_check = g_str_equal(name, "check");
        if (is_check)
            language->checks = (VfList){0};

        if (is_check || g_str_equal(name, "package")) {
            language->package_checks = (VfList){0};
            language->then = NULL;
            language->list = NULL;
            language->lone_flags = NULL;
            language->sample = NULL;
        }
    }
}

static bool apply_section(VfArena *arena, VfList *table, const Section *section, GError **error)
{
    const VfIniLine *header = section->header;
    Language *language = find_or_add_language(arena, table, header->name);

    forget_replaced_commands(language, section);
    for (guint i = 0; i < section->pairs.len; i++) {
        const VfIniLine *pair = section->pairs.at[i];
        if (!set_key(arena, language, pair, error)) {
            g_prefix_error(error, "line %d: [%s] %s: ", pair->number, header->name, pair->name);
            return false;
        }
    }

    if (!language->extensions || !language->extensions[0])
        return vf_fail(error, "line %d: [%s] needs the key 'extensions'", header->number,
                       header->name);
    if (language->checks.len == 0)
        return vf_fail(error, "line %d: [%s] needs the key 'check'", header->number, header->name);
    if (language->headers && language->headers[0] && !language->includer)
        return vf_fail(error, "line %d: [%s] needs the key 'includer'", header->number,
                       header->name);
    return true;
}

bool languages_parse(VfArena *arena, VfList *table, const char *origin, const char *text,
                     GError **error)
{
    VfList sections = {0};
    bool is_valid = collect_sections(arena, text, &sections, error);
    for (guint i = 0; is_valid && i < sections.len; i++)
        is_valid = apply_section(arena, table, sections.at[i], error);

    if (!is_valid)
        g_prefix_error(error, "%s: ", origin);
    return is_valid;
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
    const Language *language = find_language(table, name);
    if (language)
        return language;

    g_autofree const char **names = g_new0(const char *, table->len + 1);
    for (guint i = 0; i < table->len; i++)
        names[i] = ((const Language *)table->at[i])->name;
    vf_fail(error, "unknown language '%s'; did you mean '%s'? --list shows them all", name,
            vf_text_nearest(name, names));
    return NULL;
}
