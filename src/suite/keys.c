#include "keys.h"

#include "shell.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TIMEOUT = 1000000,
    LONGEST_NAME = 200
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
    if (!split_words(parser, value, &side->words))
        return false;
    if (!side->words.len)
        return vf_fail(parser->error, "the command is empty");
    return vf_refuse_shell_operators("command", value, parser->error);
}

static bool set_build(Parser *parser, const char *value)
{
    if (!split_words(parser, value, &current_side(parser)->build))
        return false;
    return vf_refuse_shell_operators("build", value, parser->error);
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

const Section VF_SECTIONS[] = {
    {"suite", SUITE_KEYS},
    {"oracle", SIDE_KEYS, VF_ORACLE},
    {"subject", SIDE_KEYS, VF_SUBJECT},
    {"exclude"},
    {0},
};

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
