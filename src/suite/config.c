/* Reads verdictfs.ini. No INI library fits: ours has ':' in keys, and '#' inside quoted commands.
 */
#include "keys.h"

#include <string.h>

/* It comes with text that is copied from a web page. */
#define NO_BREAK_SPACE "\xc2\xa0"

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
    for (parser->section = VF_SECTIONS; parser->section->name; parser->section++) {
        if (g_str_equal(parser->section->name, name))
            return true;
        g_ptr_array_add(known, (char *)parser->section->name);
    }
    return refuse_unknown(parser, "section", name, known);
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
        } else if (g_str_has_prefix(at, NO_BREAK_SPACE)) {
            at[0] = at[1] = ' ';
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
    if (!parser->section->keys)
        return vf_add_exclusion(parser, line);
    if (!equals)
        return vf_fail(parser->error, "expected 'key = value'");
    *equals = '\0';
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
    /* Only now are the variants known: [exclude] may stand first. */
    vf_finish_exclusions(arena, config, name);
    for (VfSideConfig *side = config->sides; side < config->sides + VF_SIDE_COUNT; side++) {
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
