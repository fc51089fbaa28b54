/* Reads verdictfs.ini: first the defaults, and then the user's text over them. */
#include "cases.h"
#include "keys.h"

#include <string.h>

const char VF_DEFAULT_SUITE[] =
    "[suite]\n"
    "files = *.rs                        # each such file is a fixture\n"
    "entries = src/lib.rs src/main.rs    # a folder that holds one is a single fixture\n"
    "timeout = 60                        # seconds for one side\n";

const char VF_DEFAULT_SIDES[] =
    "# The side that you trust.\n"
    "[oracle]\n"
    "command = verdictfs-rustc {entry}\n"
    "\n"
    "# The side under test. Put your own front end here.\n"
    "[subject]\n"
    "name = sage                         # its file is sage.json\n"
    "command = sprig {entry}\n"
    "# build = cargo build               # run once before check, watch and bless\n";

static bool fail_unknown(Parser *parser, const char *what, const char *name, GPtrArray *known)
{
    g_ptr_array_add(known, NULL);
    const char *nearest = vf_text_nearest(name, (const char *const *)known->pdata);
    return vf_fail(parser->error, "unknown %s '%s'; did you mean '%s'?", what, name, nearest);
}

static bool enter_section(Parser *parser, const char *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Section *section = VF_SECTIONS; section->name; section++) {
        if (g_str_equal(section->name, name)) {
            parser->section = section;
            return true;
        }
        g_ptr_array_add(known, (char *)section->name);
    }
    return fail_unknown(parser, "section", name, known);
}

static bool is_given(const Parser *parser, const char *section, const char *key)
{
    g_autofree char *full_name = g_strconcat(section, ".", key, NULL);
    return g_hash_table_contains(parser->given, full_name);
}

static bool set_key(Parser *parser, const Key *key, const char *value)
{
    const Section *section = parser->section;
    char *full_name = g_strconcat(section->name, ".", key->name, NULL);
    bool is_first = g_hash_table_add(parser->given, full_name);
    if (!is_first)
        return vf_fail(parser->error, "'%s' is set twice in [%s]", key->name, section->name);

    if (is_given(parser, section->name, "command") && is_given(parser, section->name, "shell"))
        return vf_fail(parser->error, "[%s] has both 'command' and 'shell'", section->name);

    parser->key = key->name;
    void *field = (char *)parser->config + section->offset + key->offset;
    return key->read(parser, value, field);
}

static bool read_pair(Parser *parser, const VfIniLine *line)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Key *key = parser->section->keys; key->name; key++) {
        if (g_str_equal(key->name, line->name))
            return set_key(parser, key, line->value);
        g_ptr_array_add(known, (char *)key->name);
    }
    return fail_unknown(parser, "key", line->name, known);
}

static bool read_line(Parser *parser, const VfIniLine *line)
{
    if (line->kind == VF_INI_HEADER)
        return enter_section(parser, line->name);
    if (line->kind == VF_INI_BAD_HEADER)
        return vf_fail(parser->error, "expected ']' at the end of the line");

    if (!parser->section)
        return vf_fail(parser->error, "expected a section, such as [suite], before this line");
    if (!parser->section->keys)
        return vf_add_exclusion(parser, line);
    if (line->kind != VF_INI_PAIR)
        return vf_fail(parser->error, "expected 'key = value'");
    return read_pair(parser, line);
}

/* Stops at the first mistake, which becomes the config's `problem`. */
static void read_lines(VfArena *arena, VfConfig *config, const char *name, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = {.arena = arena, .config = config, .given = given, .error = &error};

    VfList lines = vf_ini_parse(arena, text, VF_INI_CONFIG);
    for (guint i = 0; i < lines.len; i++) {
        const VfIniLine *line = lines.at[i];
        if (!read_line(&parser, line)) {
            config->problem =
                vf_arena_printf(arena, "%s:%d: %s", name, line->number, error->message);
            break;
        }
    }

    /* Only now are the pattern's groups known, as [suite] may come last. */
    for (guint i = 0; i < lines.len && !config->problem; i++) {
        const VfIniLine *line = lines.at[i];
        if (!vf_note_case_variables(config->cases, line, &error))
            config->problem =
                vf_arena_printf(arena, "%s:%d: %s", name, line->number, error->message);
    }

    /* The default entries are Rust's, which don't suit a config that names its own files. */
    if (g_hash_table_contains(given, "suite.files") &&
        !g_hash_table_contains(given, "suite.entries"))
        config->entries = (VfList){0};

    if (config->sides[VF_ORACLE].is_shell && !is_given(&parser, "oracle", "format"))
        config->sides[VF_ORACLE].is_text = true;
    if (config->sides[VF_SUBJECT].is_shell && !is_given(&parser, "subject", "format"))
        config->sides[VF_SUBJECT].is_text = true;
}

static void name_sides_after_sections(VfConfig *config)
{
    config->sides[VF_ORACLE].name = "oracle";
    config->sides[VF_SUBJECT].name = "subject";
}

/* The default command applies only to a side that has neither a command nor a snapshot. */
static void finish_side(VfSideConfig *side)
{
    if (!side->snapshot)
        side->has_command = true;
    else if (!side->has_command)
        side->command = "";
}

static void check_sides(VfArena *arena, VfConfig *config, const char *name)
{
    const VfSideConfig *oracle = &config->sides[VF_ORACLE];
    const VfSideConfig *subject = &config->sides[VF_SUBJECT];

    if (!oracle->has_command && !subject->has_command)
        config->problem =
            vf_arena_printf(arena, "%s: both sides are snapshots; one needs a command", name);

    if (g_str_equal(oracle->name, subject->name)) {
        config->problem =
            vf_arena_printf(arena, "%s: both sides are named '%s'", name, oracle->name);
        /* The mount still lists a file for each side, and their names must differ. */
        name_sides_after_sections(config);
    }
}

static void read_user_text(VfArena *arena, VfConfig *config, const char *name, const GString *text)
{
    g_autoptr(GString) clean = g_string_new_len(text->str, text->len);
    vf_text_clean(clean);
    if (strlen(clean->str) < clean->len) {
        config->problem =
            vf_arena_printf(arena, "%s: holds NUL bytes; save it as UTF-8, not UTF-16", name);
        return;
    }
    g_strdelimit(clean->str, "\r", '\n');

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        config->sides[side].has_command = false;
    read_lines(arena, config, name, clean->str);

    /* Only now are the variants known, as [exclude] may stand before [suite]. */
    vf_finish_exclusions(arena, config, name);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        finish_side(&config->sides[side]);
    check_sides(arena, config, name);
}

static void set_oracle_renderer(VfArena *arena, VfConfig *config)
{
    const VfSideConfig *oracle = &config->sides[VF_ORACLE];
    if (!oracle->has_command || oracle->is_shell || oracle->words.len == 0)
        return;

    const char *program = oracle->words.at[0];
    VfSideConfig *renderer = &config->oracle_renderer;
    *renderer = (VfSideConfig){
        .command = vf_arena_printf(arena, "%s --render", program),
        .has_command = true,
        .env = oracle->env,
        .inputs = oracle->inputs,
    };
    vf_list_push(arena, &renderer->words, program);
    vf_list_push(arena, &renderer->words, "--render");
}

VfConfig *vf_config_parse(VfArena *arena, const char *folder, const char *name, const GString *text)
{
    VfConfig *config = VF_NEW(arena, VfConfig);
    config->folder = vf_arena_strdup(arena, folder);
    config->capture = VF_DEFAULT_CAPTURE;
    name_sides_after_sections(config);
    read_lines(arena, config, name, VF_DEFAULT_SUITE);
    read_lines(arena, config, name, VF_DEFAULT_SIDES);

    if (text)
        read_user_text(arena, config, name, text);
    set_oracle_renderer(arena, config);
    return config;
}
