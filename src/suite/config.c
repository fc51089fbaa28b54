/* Reads verdictfs.ini. No INI library fits: ours has ':' in keys, and '#' inside quoted commands.
 */
#include "verdictfs/suite.h"

#include <stdlib.h>
#include <string.h>

static const char DEFAULTS[] = "[suite]\n"
                               "files = *.rs\n"
                               "entries = src/lib.rs src/main.rs\n"
                               "timeout = 60\n"
                               "[oracle]\n"
                               "name = oracle\n"
                               "command = verdictfs-rustc {entry}\n"
                               "[subject]\n"
                               "name = sage\n"
                               "command = sprig {entry}\n";

enum {
    MAX_TIMEOUT = 1000000,
    LONGEST_NAME = 200
};

typedef struct Section Section;

typedef struct {
    VfArena *arena;
    VfConfig *config;
    const Section *section;
    GHashTable *given; /* "section.key" */
    GError **error;
    int line;
} Parser;

typedef struct {
    const char *name;
    bool (*set)(Parser *parser, const char *value);
} Key;

struct Section {
    const char *name;
    const Key *keys; /* NULL: any key is a glob */
    VfSide side;
};

static VfSideConfig *current_side(const Parser *parser)
{
    return &parser->config->sides[parser->section->side];
}

static bool split_words(Parser *parser, const char *value, VfList *words)
{
    g_auto(GStrv) split = NULL;
    *words = (VfList){0};
    if (*value && !g_shell_parse_argv(value, NULL, &split, NULL))
        return vf_fail(parser->error, "a quote is not closed, or a backslash ends the line");
    for (char **word = split; word && *word; word++)
        vf_list_push(parser->arena, words, vf_arena_strdup(parser->arena, *word));
    return true;
}

static bool set_files(Parser *parser, const char *value)
{
    return split_words(parser, value, &parser->config->files);
}

static bool set_entries(Parser *parser, const char *value)
{
    return split_words(parser, value, &parser->config->entries);
}

static bool set_variants(Parser *parser, const char *value)
{
    VfList *variants = &parser->config->variants;
    if (!split_words(parser, value, variants))
        return false;
    if (variants->len)
        qsort(variants->at, variants->len, sizeof *variants->at, vf_text_compare);
    for (guint i = 0; i < variants->len; i++) {
        const char *name = variants->at[i];
        if (!*name || *name == '.' || strpbrk(name, "/:") || strlen(name) > LONGEST_NAME)
            return vf_fail(parser->error, "'%s' can't be the name of a variant's folder", name);
        if (i && g_str_equal(name, variants->at[i - 1]))
            return vf_fail(parser->error, "the variant '%s' is named twice", name);
    }
    return true;
}

static bool set_timeout(Parser *parser, const char *value)
{
    char *end;
    double seconds = g_ascii_strtod(value, &end);
    if ((*end && !g_str_equal(end, "s")) || !(seconds > 0 && seconds <= MAX_TIMEOUT))
        return vf_fail(parser->error, "'%s' is not a number of seconds above 0, such as 60 or 0.5",
                       value);
    parser->config->timeout = seconds;
    return true;
}

static const char *unquoted(Parser *parser, const char *value)
{
    size_t length = strlen(value);
    bool is_quoted = length >= 2 && strchr("\"'", *value) && value[length - 1] == *value;
    return is_quoted ? vf_arena_strndup(parser->arena, value + 1, length - 2) : value;
}

static bool set_folder(Parser *parser, const char *value, const char **folder)
{
    const char *path = unquoted(parser, value);
    if (!*path)
        return vf_fail(parser->error, "this needs a folder");
    g_autofree char *absolute = g_str_has_prefix(path, "~/")
                                    ? vf_path_join(g_get_home_dir(), path + 2)
                                    : g_canonicalize_filename(path, parser->config->folder);
    *folder = vf_arena_strdup(parser->arena, absolute);
    return true;
}

static bool set_cache(Parser *parser, const char *value)
{
    return set_folder(parser, value, &parser->config->cache);
}

static bool set_read_cache(Parser *parser, const char *value)
{
    return set_folder(parser, value, &parser->config->read_cache);
}

static bool set_cache_limit(Parser *parser, const char *value)
{
    return (vf_parse_size(value, &parser->config->cache_limit) && parser->config->cache_limit) ||
           vf_fail(parser->error, "'%s' is not a size above 0, such as 500M or 2G", value);
}

static bool set_name(Parser *parser, const char *value)
{
    if (!*value || *value == '.' || strchr(value, '/') || strlen(value) > LONGEST_NAME)
        return vf_fail(parser->error, "'%s' can't be the start of a file's name", value);
    current_side(parser)->name = value;
    return true;
}

static bool set_command(Parser *parser, const char *value)
{
    VfSideConfig *side = current_side(parser);
    side->command = value;
    side->has_command = true;
    return split_words(parser, value, &side->words) &&
           (side->words.len || vf_fail(parser->error, "the command is empty"));
}

static bool set_build(Parser *parser, const char *value)
{
    return split_words(parser, value, &current_side(parser)->build);
}

static bool set_snapshot(Parser *parser, const char *value)
{
    g_autoptr(GString) path = g_string_new(unquoted(parser, value));
    g_string_replace(path, "{entry}", "{fixture}", 0);
    g_string_erase(path, 0, g_str_has_prefix(path->str, "./") ? 2 : 0);
    if (!*value || *path->str == '/')
        return vf_fail(parser->error,
                       "'snapshot' needs a folder or a pattern, from this file's folder");
    if (!strstr(path->str, "{fixture}"))
        g_string_append(path, !path->len || g_str_has_suffix(path->str, "/") ? "{fixture}.json"
                                                                             : "/{fixture}.json");
    if (strstr(strstr(path->str, "{fixture}") + 1, "{fixture}"))
        return vf_fail(parser->error, "'snapshot' can hold {fixture} only once");
    current_side(parser)->snapshot = vf_arena_strdup(parser->arena, path->str);
    return true;
}

static bool set_inputs(Parser *parser, const char *value)
{
    return split_words(parser, value, &current_side(parser)->inputs);
}

static bool set_env(Parser *parser, const char *value)
{
    VfList *env = &current_side(parser)->env;
    if (!split_words(parser, value, env))
        return false;
    for (guint i = 0; i < env->len; i++) {
        const char *word = env->at[i];
        size_t length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        if (!length || (word[length] && word[length] != '='))
            return vf_fail(parser->error, "'%s' is neither NAME nor NAME=VALUE", word);
    }
    return true;
}

static bool set_format(Parser *parser, const char *value)
{
    current_side(parser)->is_text = g_str_equal(value, "text");
    return current_side(parser)->is_text || g_str_equal(value, "json") ||
           vf_fail(parser->error, "unknown format '%s'; use 'json' or 'text'", value);
}

static bool set_partial(Parser *parser, const char *value)
{
    current_side(parser)->partial = *value ? value : NULL;
    return true;
}

static const Key SUITE_KEYS[] = {
    {"files", set_files},
    {"entries", set_entries},
    {"timeout", set_timeout},
    {"cache", set_cache},
    {"cache_limit", set_cache_limit},
    {"read_cache", set_read_cache},
    {"variants", set_variants},
    {0},
};

static const Key SIDE_KEYS[] = {
    {"command", set_command},   {"name", set_name},     {"inputs", set_inputs},
    {"env", set_env},           {"format", set_format}, {"partial", set_partial},
    {"snapshot", set_snapshot}, {"build", set_build},   {0},
};

static const Section SECTIONS[] = {
    {"suite", SUITE_KEYS},
    {"oracle", SIDE_KEYS, VF_ORACLE},
    {"subject", SIDE_KEYS, VF_SUBJECT},
    {"exclude"},
    {0},
};

static bool refuse_unknown(Parser *parser, const char *what, const char *name, GPtrArray *known)
{
    g_ptr_array_add(known, NULL);
    return vf_fail(parser->error, "unknown %s '%s'; did you mean '%s'?", what, name,
                   vf_text_nearest(name, (const char *const *)known->pdata));
}

static bool enter_section(Parser *parser, char *header)
{
    if (!g_str_has_suffix(header, "]"))
        return vf_fail(parser->error, "expected ']' at the end of the line");
    header[strlen(header) - 1] = '\0';
    const char *name = g_strstrip(header + 1);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (parser->section = SECTIONS; parser->section->name; parser->section++) {
        if (g_str_equal(parser->section->name, name))
            return true;
        g_ptr_array_add(known, (char *)parser->section->name);
    }
    return refuse_unknown(parser, "section", name, known);
}

static bool add_exclusion(Parser *parser, const char *glob, const char *reason)
{
    if (!*reason)
        return vf_fail(parser->error, "excluding '%s' needs a reason: write 'GLOB = reason'", glob);
    VfExclusion *exclusion = VF_NEW(parser->arena, VfExclusion);
    *exclusion = (VfExclusion){glob, reason, .line = parser->line};
    vf_list_push(parser->arena, &parser->config->exclusions, exclusion);
    return true;
}

static bool set_key(Parser *parser, const char *name, const char *value)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Key *key = parser->section->keys; key->name; key++) {
        g_ptr_array_add(known, (char *)key->name);
        if (!g_str_equal(key->name, name))
            continue;
        if (!g_hash_table_add(parser->given, g_strconcat(parser->section->name, ".", name, NULL)))
            return vf_fail(parser->error, "'%s' is set twice in [%s]", name, parser->section->name);
        return key->set(parser, value);
    }
    return refuse_unknown(parser, "key", name, known);
}

/* As in a shell, '#' starts a comment at the start of a word that is not quoted. A quote that is
 * never closed is an apostrophe. */
static void cut_comment(char *line)
{
    for (char *at = line; *at; at++) {
        char *end = at + 1;
        if (*at == '\\' && *end) {
            at++;
        } else if (*at == '\'' || *at == '"') {
            while (*end && *end != *at)
                end += *at == '"' && *end == '\\' && end[1] ? 2 : 1;
            at = *end ? end : at;
        } else if (*at == '#' && (at == line || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

static bool parse_line(Parser *parser, char *line)
{
    cut_comment(line);
    line = g_strstrip(line);
    if (!*line || *line == ';')
        return true;
    char *equals = strchr(line, '=');
    if (*line == '[' && !equals)
        return enter_section(parser, line);
    if (!parser->section)
        return vf_fail(parser->error, "expected a section, such as [suite], before this line");
    if (equals)
        *equals = '\0';
    if (!parser->section->keys)
        return add_exclusion(parser, g_strchomp(line), equals ? g_strstrip(equals + 1) : "");
    if (!equals)
        return vf_fail(parser->error, "expected 'key = value'");
    return set_key(parser, g_strchomp(line), g_strstrip(equals + 1));
}

static void parse_text(VfArena *arena, VfConfig *config, const char *name, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = {.arena = arena, .config = config, .given = given, .error = &error};
    char *rest = vf_arena_strdup(arena, text);
    for (parser.line = 1; rest && !config->problem; parser.line++)
        if (!parse_line(&parser, strsep(&rest, "\n")))
            config->problem =
                vf_arena_printf(arena, "%s:%d: %s", name, parser.line, error->message);
    if (g_hash_table_contains(given, "suite.files") &&
        !g_hash_table_contains(given, "suite.entries"))
        config->entries = (VfList){0};
}

/* Only now are the variants known: [exclude] may stand first. */
static void split_exclusions(VfArena *arena, VfConfig *config, const char *name)
{
    const char **variants = VF_NEW_ARRAY(arena, const char *, config->variants.len + 1);
    for (guint i = 0; i < config->variants.len; i++)
        variants[i] = config->variants.at[i];
    for (guint i = 0; *variants && i < config->exclusions.len; i++) {
        VfExclusion *exclusion = config->exclusions.at[i];
        const char *colon = strrchr(exclusion->glob, ':');
        if (!colon)
            continue;
        exclusion->variant = colon + 1;
        exclusion->glob = vf_arena_strndup(arena, exclusion->glob, colon - exclusion->glob);
        if (!g_strv_contains(variants, exclusion->variant) && !config->problem)
            config->problem = vf_arena_printf(
                arena, "%s:%d: unknown variant '%s'; did you mean '%s'?", name, exclusion->line,
                exclusion->variant, vf_text_nearest(exclusion->variant, variants));
    }
}

VfConfig *vf_config_parse(VfArena *arena, const char *folder, const char *name, const GString *text)
{
    VfConfig *config = VF_NEW(arena, VfConfig);
    config->folder = vf_arena_strdup(arena, folder);
    parse_text(arena, config, name, DEFAULTS);
    if (!text)
        return config;
    g_autoptr(GString) clean = g_string_new_len(text->str, text->len);
    vf_text_clean(clean);
    if (strlen(clean->str) < clean->len) {
        config->problem =
            vf_arena_printf(arena, "%s: holds NUL bytes; save it as UTF-8, not UTF-16", name);
        return config;
    }
    config->sides[VF_ORACLE].has_command = config->sides[VF_SUBJECT].has_command = false;
    parse_text(arena, config, name, g_strdelimit(clean->str, "\r", '\n'));
    split_exclusions(arena, config, name);
    for (VfSideConfig *side = config->sides; side < config->sides + VF_SIDES; side++) {
        side->has_command |= !side->snapshot;
        if (side->snapshot)
            side->command = side->has_command ? side->command : "";
    }
    if (!config->sides[VF_ORACLE].has_command && !config->sides[VF_SUBJECT].has_command)
        config->problem =
            vf_arena_printf(arena, "%s: both sides are snapshots; one needs a command", name);
    if (g_str_equal(config->sides[VF_ORACLE].name, config->sides[VF_SUBJECT].name)) {
        config->problem = vf_arena_printf(arena, "%s: both sides are named '%s'", name,
                                          config->sides[VF_ORACLE].name);
        config->sides[VF_ORACLE].name = "oracle";
        config->sides[VF_SUBJECT].name = "subject";
    }
    return config;
}

bool vf_parse_size(const char *text, gint64 *bytes)
{
    static const char UNITS[] = "KMGT";
    char *end;
    double size = g_ascii_strtod(text, &end);
    end += strspn(end, " ");
    const char *unit = *end ? strchr(UNITS, g_ascii_toupper(*end)) : NULL;
    if (unit) {
        size *= (double)(1LL << 10 * (unit - UNITS + 1));
        end += end[1] == 'i' ? 2 : 1;
    }
    end += g_ascii_toupper(*end) == 'B';
    if (!g_ascii_isdigit(*text) || *end || !(size < 1e18))
        return false;
    *bytes = (gint64)size;
    return true;
}
