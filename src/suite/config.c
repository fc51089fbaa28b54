/* Reads verdictfs.ini: first the defaults, then the user's keys over them, and over those the keys
 * for one variant. */
#include "cases.h"
#include "settings.h"

#include <stdlib.h>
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

/* What the configs of one file are made from. */
typedef struct {
    VfArena *arena;
    const VfConfigSource *source;
    VfList defaults; /* Setting */
    Settings user;
    VfList common; /* each Setting of the user's that is not for one variant */
} Layers;

static bool is_text_by_default(const VfConfig *config, VfSide side)
{
    bool has_expected = config->sides[VF_ORACLE].expected || config->sides[VF_SUBJECT].expected;
    return config->sides[side].is_shell || has_expected;
}

/* Stops at the first mistake, which becomes the config's `problem`. */
static void apply_settings(VfArena *arena, VfConfig *config, const VfList *settings)
{
    g_autoptr(GError) error = NULL;
    Parser parser = {.arena = arena, .config = config, .error = &error};

    for (guint i = 0; i < settings->len && !config->problem; i++) {
        const Setting *setting = settings->at[i];
        void *field = (char *)config + setting->section->offset + setting->key->offset;
        parser.key = setting->key->name;
        if (!setting->key->read(&parser, setting->value, field))
            config->problem = vf_arena_printf(arena, "%s: %s", setting->origin, error->message);
    }
}

static bool has_key(const VfList *settings, const char *section, const char *key)
{
    for (guint i = 0; i < settings->len; i++) {
        const Setting *setting = settings->at[i];
        if (g_str_equal(setting->section->name, section) && g_str_equal(setting->key->name, key))
            return true;
    }
    return false;
}

static void append_all(VfArena *arena, VfList *list, const VfList *more)
{
    for (guint i = 0; i < more->len; i++)
        vf_list_push(arena, list, more->at[i]);
}

static const char *const SIDE_SECTIONS[] = {[VF_ORACLE] = "oracle", [VF_SUBJECT] = "subject"};

static void name_sides_after_sections(VfConfig *config)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        config->sides[side].name = SIDE_SECTIONS[side];
}

/* The default command applies only to a side that has neither a command nor a file. */
static void finish_side(VfSideConfig *side)
{
    if (!side->snapshot && !side->expected)
        side->has_command = true;
    else if (!side->has_command)
        side->command = "";
}

static void check_sides(VfArena *arena, VfConfig *config, const char *name)
{
    const VfSideConfig *oracle = &config->sides[VF_ORACLE];
    const VfSideConfig *subject = &config->sides[VF_SUBJECT];

    if (!oracle->has_command && !subject->has_command)
        config->problem = vf_arena_printf(
            arena, "%s: both sides are snapshots or expected files; one needs a command", name);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (config->sides[side].snapshot && config->sides[side].expected)
            config->problem = vf_arena_printf(arena, "%s: [%s] has both 'snapshot' and 'expected'",
                                              name, SIDE_SECTIONS[side]);

    if (g_str_equal(oracle->name, subject->name)) {
        config->problem =
            vf_arena_printf(arena, "%s: both sides are named '%s'", name, oracle->name);
        /* The mount still lists a file for each side, and their names must differ. */
        name_sides_after_sections(config);
    }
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

/* `settings` are the user's. */
static VfConfig *make_config(const Layers *layers, const VfList *settings)
{
    VfArena *arena = layers->arena;
    VfConfig *config = VF_NEW(arena, VfConfig);
    config->folder = vf_arena_strdup(arena, layers->source->folder);
    config->common = config;
    config->capture = VF_DEFAULT_CAPTURE;
    name_sides_after_sections(config);
    apply_settings(arena, config, &layers->defaults);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        config->sides[side].has_command = false;
    apply_settings(arena, config, settings);

    /* The default entries are Rust's, which don't suit a config that names its own files. */
    if (has_key(settings, "suite", "files") && !has_key(settings, "suite", "entries"))
        config->entries = (VfList){0};

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (is_text_by_default(config, side) && !has_key(settings, SIDE_SECTIONS[side], "format"))
            config->sides[side].is_text = true;
        finish_side(&config->sides[side]);
    }
    set_oracle_renderer(arena, config);
    return config;
}

static void add_exclusions(const Layers *layers, VfConfig *config)
{
    g_autoptr(GError) error = NULL;
    Parser parser = {.arena = layers->arena, .config = config, .error = &error};
    const char *name = layers->source->name;

    for (guint i = 0; i < layers->user.exclusions.len && !config->problem; i++) {
        const VfIniLine *line = layers->user.exclusions.at[i];
        if (!vf_add_exclusion(&parser, line))
            config->problem =
                vf_arena_printf(layers->arena, "%s:%d: %s", name, line->number, error->message);
    }
    if (!config->problem)
        config->problem = layers->user.problem;
    vf_finish_exclusions(layers->arena, config, name);
}

/* The pattern is for all variants, so it takes note of the keys of each. */
static void note_case_variables(const Layers *layers, VfConfig *config)
{
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < layers->user.settings.len && !config->problem; i++) {
        const Setting *setting = layers->user.settings.at[i];
        if (!vf_note_case_variables(config->cases, setting->key->name, setting->value, &error))
            config->problem =
                vf_arena_printf(layers->arena, "%s: %s", setting->origin, error->message);
    }
}

/* -1 if the config has no such variant. */
static int variant_index(const VfConfig *config, const char *variant)
{
    if (config->variants.len == 0)
        return -1;

    void **names = config->variants.at;
    void **found = bsearch(&variant, names, config->variants.len, sizeof *names, vf_text_compare);
    return found ? (int)(found - names) : -1;
}

/* For each variant, the list of its own settings. */
static VfList *sort_by_variant(const Layers *layers, VfConfig *config)
{
    VfList *lists = VF_NEW_ARRAY(layers->arena, VfList, config->variants.len + 1);
    for (guint i = 0; i < layers->user.settings.len && !config->problem; i++) {
        const Setting *setting = layers->user.settings.at[i];
        if (!setting->variant)
            continue;

        /* --set goes to every config of the corpus, and those below may have other variants. */
        int index = variant_index(config, setting->variant);
        if (index >= 0)
            vf_list_push(layers->arena, &lists[index], setting);
        else if (!setting->is_override || !layers->source->is_nested)
            config->problem = vf_arena_printf(
                layers->arena, "%s: unknown variant '%s'; 'variants' in [suite] must name it",
                setting->origin, setting->variant);
    }
    return lists;
}

static VfConfig *make_variant_config(const Layers *layers, const VfConfig *common,
                                     const char *variant, const VfList *own_settings)
{
    VfList settings = {0};
    append_all(layers->arena, &settings, &layers->common);
    append_all(layers->arena, &settings, own_settings);

    VfConfig *config = make_config(layers, &settings);
    config->common = common;
    config->variant = variant;
    config->exclusions = common->exclusions;
    config->cases = common->cases;
    if (!config->problem)
        check_sides(layers->arena, config, layers->source->name);
    return config;
}

/* The common config's own sides are checked only if a fixture may get them. */
static void add_variant_configs(const Layers *layers, VfConfig *common)
{
    const VfList *own_settings = sort_by_variant(layers, common);
    bool is_used = common->variants.len == 0;
    VfList configs = {0};

    for (guint i = 0; i < common->variants.len && !common->problem; i++) {
        const VfConfig *config = common;
        if (own_settings[i].len > 0)
            config = make_variant_config(layers, common, common->variants.at[i], &own_settings[i]);
        else
            is_used = true;
        common->problem = config->problem;
        vf_list_push(layers->arena, &configs, config);
    }

    if (is_used || common->problem)
        check_sides(layers->arena, common, layers->source->name);
    if (!common->problem)
        common->variant_configs = configs;
}

static Settings read_user_text(VfArena *arena, const VfConfigSource *source)
{
    if (source->problem)
        return (Settings){.problem = vf_arena_strdup(arena, source->problem)};
    if (!source->text)
        return (Settings){0};

    g_autoptr(GString) clean = g_string_new_len(source->text->str, (gssize)source->text->len);
    vf_text_clean(clean);
    if (strlen(clean->str) < clean->len)
        return (Settings){
            .problem = vf_arena_printf(arena, "%s: holds NUL bytes; save it as UTF-8, not UTF-16",
                                       source->name),
        };

    g_strdelimit(clean->str, "\r", '\n');
    return vf_settings_parse(arena, source->name, clean->str);
}

VfConfig *vf_config_parse(VfArena *arena, const VfConfigSource *source)
{
    g_autofree char *defaults = g_strconcat(VF_DEFAULT_SUITE, VF_DEFAULT_SIDES, NULL);
    Layers layers = {
        .arena = arena,
        .source = source,
        .defaults = vf_settings_parse(arena, source->name, defaults).settings,
        .user = read_user_text(arena, source),
    };
    for (char **assignment = source->assignments; assignment && *assignment; assignment++)
        vf_settings_override(arena, &layers.user, *assignment);

    for (guint i = 0; i < layers.user.settings.len; i++) {
        const Setting *setting = layers.user.settings.at[i];
        if (!setting->variant)
            vf_list_push(arena, &layers.common, setting);
    }

    VfConfig *config = make_config(&layers, &layers.common);
    add_exclusions(&layers, config);
    note_case_variables(&layers, config);
    add_variant_configs(&layers, config);
    return config;
}

const VfConfig *vf_config_for_variant(const VfConfig *config, const char *variant)
{
    const VfConfig *common = config->common;
    if (!variant || common->variant_configs.len == 0)
        return common;
    return common->variant_configs.at[variant_index(common, variant)];
}

double vf_timeout_of(const VfConfig *config, const VfSideConfig *side)
{
    return side->timeout > 0 ? side->timeout : config->timeout;
}
