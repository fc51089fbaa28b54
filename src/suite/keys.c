/* The sections and keys of a config. A key is a row of a table at the end of this file, which
 * names a reader for its kind of value and the field that it sets. */
#include "keys.h"
#include "cases.h"
#include "ignore.h"

#include "shell.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TIMEOUT_SECONDS = 1000000,
    MIN_MEMORY = 1 << 20,
    MAX_SCRIPT_LENGTH = 64 << 10,
    MAX_NAME_LENGTH = 200
};

/* Into a string; NULL if it is empty. */
static bool read_text(G_GNUC_UNUSED Parser *parser, const char *value, void *field)
{
    const char **text = field;
    *text = *value ? value : NULL;
    return true;
}

/* Into a VfList of strings, split as a shell would. */
static bool read_words(Parser *parser, const char *value, void *field)
{
    VfList *words = field;
    *words = (VfList){0};
    if (!*value)
        return true;

    g_auto(GStrv) split = NULL;
    if (!g_shell_parse_argv(value, NULL, &split, NULL))
        return vf_fail(parser->error, "a quote is not closed, or a backslash ends the line");

    for (char **word = split; *word; word++)
        vf_list_push(parser->arena, words, vf_arena_strdup(parser->arena, *word));
    return true;
}

static bool read_ignored(Parser *parser, const char *value, void *field)
{
    VfList *rules = field;
    if (!read_words(parser, value, rules))
        return false;

    for (guint i = 0; i < rules->len; i++)
        rules->at[i] = vf_ignore_rule_parse(parser->arena, rules->at[i]);
    return true;
}

static bool is_valid_file_name(const char *name)
{
    return *name && *name != '.' && !strchr(name, '/') && strlen(name) <= MAX_NAME_LENGTH;
}

/* Into a sorted VfList of strings. */
static bool read_variants(Parser *parser, const char *value, void *field)
{
    VfList *variants = field;
    if (!read_words(parser, value, variants))
        return false;
    if (variants->len > 0)
        qsort(variants->at, variants->len, sizeof *variants->at, vf_text_compare);

    for (guint i = 0; i < variants->len; i++) {
        /* In [exclude], a ':' stands between a glob and a variant. */
        const char *name = variants->at[i];
        if (!is_valid_file_name(name) || strchr(name, ':'))
            return vf_fail(parser->error, "'%s' can't be the name of a variant's folder", name);
        if (i > 0 && g_str_equal(name, variants->at[i - 1]))
            return vf_fail(parser->error, "the variant '%s' is named twice", name);
    }
    return true;
}

/* Into a double. */
static bool read_seconds(Parser *parser, const char *value, void *field)
{
    double *seconds = field;
    char *unit;
    double number = g_ascii_strtod(value, &unit);

    bool has_valid_unit = !*unit || g_str_equal(unit, "s");
    bool is_in_range = number > 0 && number <= MAX_TIMEOUT_SECONDS;
    if (!has_valid_unit || !is_in_range)
        return vf_fail(parser->error, "'%s' is not a number of seconds above 0, such as 60 or 0.5",
                       value);

    *seconds = number;
    return true;
}

/* Into a gint64. */
static bool read_size(Parser *parser, const char *value, void *field)
{
    gint64 *bytes = field;
    if (!vf_parse_size(value, bytes) || *bytes == 0)
        return vf_fail(parser->error, "'%s' is not a size above 0, such as 500M or 2G", value);
    return true;
}

/* Into a gint64. */
static bool read_memory(Parser *parser, const char *value, void *field)
{
    gint64 *bytes = field;
    if (!vf_parse_size(value, bytes) || *bytes < MIN_MEMORY)
        return vf_fail(parser->error, "'%s' is not a size of 1M or more, such as 500M or 2G",
                       value);
    return true;
}

const char *vf_unquote(Parser *parser, const char *value)
{
    size_t length = strlen(value);
    bool is_quoted = length >= 2 && strchr("\"'", *value) && value[length - 1] == *value;
    if (!is_quoted)
        return value;
    return vf_arena_strndup(parser->arena, value + 1, length - 2);
}

/* Into a string, as an absolute path. */
static bool read_folder(Parser *parser, const char *value, void *field)
{
    const char **folder = field;
    const char *path = vf_unquote(parser, value);
    if (!*path)
        return vf_fail(parser->error, "this needs a folder");

    g_autofree char *absolute = NULL;
    if (g_str_has_prefix(path, "~/"))
        absolute = vf_path_join(g_get_home_dir(), path + strlen("~/"));
    else
        absolute = g_canonicalize_filename(path, parser->config->folder);

    *folder = vf_arena_strdup(parser->arena, absolute);
    return true;
}

/* Into a string. */
static bool read_side_name(Parser *parser, const char *value, void *field)
{
    if (!is_valid_file_name(value))
        return vf_fail(parser->error, "'%s' can't be the start of a file's name", value);
    return read_text(parser, value, field);
}

bool vf_read_command(Parser *parser, const char *value, void *field)
{
    VfSideConfig *side = field;
    side->command = value;
    side->has_command = true;
    side->is_shell = false;

    if (!read_words(parser, value, &side->words))
        return false;
    if (side->words.len == 0)
        return vf_fail(parser->error, "the command is empty");
    return vf_refuse_shell_operators(parser->key, value, parser->error);
}

/* Into a whole VfSideConfig. */
static bool read_shell(Parser *parser, const char *value, void *field)
{
    VfSideConfig *side = field;
    if (!*value)
        return vf_fail(parser->error, "the command is empty");
    if (strlen(value) > MAX_SCRIPT_LENGTH)
        return vf_fail(parser->error, "'shell' is longer than 64 KiB; move it into a script");

    side->command = value;
    side->has_command = true;
    side->is_shell = true;
    side->words = (VfList){0};
    vf_list_push(parser->arena, &side->words, VF_SHELL);
    return vf_check_shell_script(value, parser->error);
}

/* Into a string, with its template variables; NULL if it is empty. */
static bool read_path(Parser *parser, const char *value, void *field)
{
    if (strstr(value, VF_VAR_FILES))
        return vf_fail(parser->error, "'%s' is one path, so it can't hold {files}", parser->key);
    return read_text(parser, vf_unquote(parser, value), field);
}

/* For a file that must be there before the run. */
static bool read_input_path(Parser *parser, const char *value, void *field)
{
    if (strstr(value, VF_VAR_TMP))
        return vf_fail(parser->error, "'%s' can't be in {tmp}, which is empty at the start",
                       parser->key);
    return read_path(parser, value, field);
}

/* Into a VfList of strings. */
static bool read_build(Parser *parser, const char *value, void *field)
{
    if (!read_words(parser, value, field))
        return false;
    return vf_refuse_shell_operators("build", value, parser->error);
}

/* Into a string that holds {fixture} once. A folder stands for "FOLDER/{fixture}.json". */
static bool read_snapshot(Parser *parser, const char *value, void *field)
{
    const char **pattern = field;
    const VfTemplateVariable synonyms[] = {{.name = VF_VAR_ENTRY, .value = VF_VAR_FIXTURE}, {0}};
    g_autofree char *expanded = vf_template_expand(vf_unquote(parser, value), synonyms);

    const char *path = expanded;
    if (g_str_has_prefix(path, "./"))
        path += strlen("./");
    if (!*value || *path == '/')
        return vf_fail(parser->error,
                       "'snapshot' needs a folder or a pattern, from this file's folder");

    const char *variable = strstr(path, VF_VAR_FIXTURE);
    if (!variable) {
        bool needs_slash = *path && !g_str_has_suffix(path, "/");
        *pattern = vf_arena_printf(parser->arena, "%s%s" VF_VAR_FIXTURE ".json", path,
                                   needs_slash ? "/" : "");
        return true;
    }

    if (strstr(variable + 1, VF_VAR_FIXTURE))
        return vf_fail(parser->error, "'snapshot' can hold {fixture} only once");
    *pattern = vf_arena_strdup(parser->arena, path);
    return true;
}

/* Into a VfList of strings. */
static bool read_env(Parser *parser, const char *value, void *field)
{
    VfList *env = field;
    if (!read_words(parser, value, env))
        return false;

    for (guint i = 0; i < env->len; i++) {
        const char *word = env->at[i];
        size_t name_length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        char after_name = word[name_length];
        if (name_length == 0 || (after_name != '\0' && after_name != '='))
            return vf_fail(parser->error, "'%s' is neither NAME nor NAME=VALUE", word);
    }
    return true;
}

/* Into a bool. */
static bool read_format(Parser *parser, const char *value, void *field)
{
    bool *is_text = field;
    *is_text = g_str_equal(value, "text");
    if (!*is_text && !g_str_equal(value, "json"))
        return vf_fail(parser->error, "unknown format '%s'; use 'json' or 'text'", value);
    return true;
}

/* Into a VfCasePattern pointer. Only single quotes are taken off, as a pattern may well be "...".
 */
static bool read_cases(Parser *parser, const char *value, void *field)
{
    VfCasePattern **pattern = field;
    const char *text = *value == '\'' ? vf_unquote(parser, value) : value;
    *pattern = vf_case_pattern_parse(parser->arena, text, parser->error);
    return *pattern != NULL;
}

static const Key SUITE_KEYS[] = {
    {.name = "files", .read = read_words, .offset = offsetof(VfConfig, files)},
    {.name = "entries", .read = read_words, .offset = offsetof(VfConfig, entries)},
    {.name = "cases", .read = read_cases, .offset = offsetof(VfConfig, cases)},
    {.name = "ignore", .read = read_ignored, .offset = offsetof(VfConfig, ignored)},
    {.name = "timeout", .read = read_seconds, .offset = offsetof(VfConfig, timeout)},
    {.name = "cache", .read = read_folder, .offset = offsetof(VfConfig, cache)},
    {.name = "cache_limit", .read = read_size, .offset = offsetof(VfConfig, cache_limit)},
    {.name = "read_cache", .read = read_folder, .offset = offsetof(VfConfig, read_cache)},
    {.name = "variants", .read = read_variants, .offset = offsetof(VfConfig, variants)},
    {.name = "capture", .read = vf_read_capture, .offset = offsetof(VfConfig, capture)},
    {.name = "filter", .read = vf_read_filter, .offset = offsetof(VfConfig, filter)},
    {.name = "render", .read = vf_read_command, .offset = offsetof(VfConfig, renderer)},
    {0},
};

static const Key SIDE_KEYS[] = {
    {.name = "command", .read = vf_read_command},
    {.name = "shell", .read = read_shell},
    {.name = "stdin", .read = read_input_path, .offset = offsetof(VfSideConfig, stdin_path)},
    {.name = "workdir", .read = read_path, .offset = offsetof(VfSideConfig, workdir)},
    {.name = "name", .read = read_side_name, .offset = offsetof(VfSideConfig, name)},
    {.name = "timeout", .read = read_seconds, .offset = offsetof(VfSideConfig, timeout)},
    {.name = "memory", .read = read_memory, .offset = offsetof(VfSideConfig, memory)},
    {.name = "skip", .read = vf_read_skip, .offset = offsetof(VfSideConfig, skip)},
    {.name = "inputs", .read = read_words, .offset = offsetof(VfSideConfig, inputs)},
    {.name = "env", .read = read_env, .offset = offsetof(VfSideConfig, env)},
    {.name = "format", .read = read_format, .offset = offsetof(VfSideConfig, is_text)},
    {.name = "filter", .read = vf_read_filter, .offset = offsetof(VfSideConfig, filter)},
    {.name = "partial", .read = read_text, .offset = offsetof(VfSideConfig, placeholder_text)},
    {.name = "snapshot", .read = read_snapshot, .offset = offsetof(VfSideConfig, snapshot)},
    {.name = "expected", .read = read_input_path, .offset = offsetof(VfSideConfig, expected)},
    {.name = "build", .read = read_build, .offset = offsetof(VfSideConfig, build)},
    {0},
};

const Section VF_SECTIONS[] = {
    {.name = "suite", .keys = SUITE_KEYS},
    {.name = "oracle", .keys = SIDE_KEYS, .offset = offsetof(VfConfig, sides[VF_ORACLE])},
    {.name = "subject", .keys = SIDE_KEYS, .offset = offsetof(VfConfig, sides[VF_SUBJECT])},
    {.name = "exclude"},
    {0},
};

/* They decide what is a fixture, or where results are kept. */
const char VF_KEYS_FOR_ALL_VARIANTS[] =
    "files entries cases ignore variants cache cache_limit read_cache snapshot";
