/* Works out what a side's command stands for, once for all the fixtures that share it. */
#include "runner.h"

#include <string.h>
#include <unistd.h>

static void clear_tool(void *data)
{
    VfTool *tool = data;
    g_free(tool->program);
    g_strfreev(tool->environment);
    g_ptr_array_unref(tool->parts);
}

void vf_tool_unref(VfTool *tool)
{
    g_atomic_rc_box_release_full(tool, clear_tool);
}

/* For a part of the key that has no path. The label is what `why` shows. */
static void add_part(VfTool *tool, const char *label, VfHash state)
{
    VfFileInfo info = {.state = state};
    vf_inputs_add(tool->parts, VF_BASE_LABEL, VF_QUERY_CONTENTS, label, info);
}

static void set_program(VfTool *tool, const char *name, const char *path, VfFileInfo info)
{
    g_autofree char *label = g_strconcat("the program ", name, NULL);
    add_part(tool, label, info.state);
    tool->program = g_strdup(path);
}

static bool find_program_in(VfRunner *runner, VfTool *tool, const char *folder, const char *name)
{
    g_autofree char *path = vf_path_join(folder, name);
    VfFileInfo info = vf_disk_query(runner->disk, VF_QUERY_CONTENTS, path, &tool->generation);
    if (info.type != VF_FILE || access(path, X_OK) != 0)
        return false;

    set_program(tool, name, path, info);
    return true;
}

/* Our own drivers are taken from beside us, even if PATH has another release's first. */
static bool is_bundled(const char *name)
{
    return g_str_has_prefix(name, "verdictfs") || g_str_equal(name, "sprig");
}

static void find_program(VfRunner *runner, VfTool *tool, const char *work, const char *name)
{
    if (strchr(name, '/')) {
        g_autofree char *path = vf_path_from(work, name);
        VfFileInfo info = vf_disk_query(runner->disk, VF_QUERY_CONTENTS, path, &tool->generation);
        set_program(tool, name, path, info);
        return;
    }

    if (is_bundled(name) && find_program_in(runner, tool, runner->folders.bin, name))
        return;

    g_auto(GStrv) folders = g_strsplit(g_environ_getenv(tool->environment, "PATH"), ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *absolute = vf_path_from(work, *folder);
        if (find_program_in(runner, tool, absolute, name))
            return;
    }
}

/* VF_SIDE_COUNT for a command that is not a side's. */
static VfSide side_of(const VfFixture *fixture, const VfSideConfig *config)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (config == &fixture->config->sides[side])
            return side;
    return VF_SIDE_COUNT;
}

static void add_command(VfTool *tool, const VfSideConfig *config, VfSide side)
{
    /* Two sides with one command still run apart, so that a flaky command shows. */
    const guint8 settings[] = {side, config->is_text};
    VfHash command = vf_hash(settings, sizeof settings);
    for (guint i = 0; i < config->words.len; i++)
        vf_hash_add_string(&command, config->words.at[i]);

    /* A stored result may be of a run in which such a variable was passed on as it stands. */
    if (vf_has_later_variable(config->command))
        vf_hash_add(&command, "{}", strlen("{}"));
    add_part(tool, "the command", command);
}

unsigned vf_capture_of(const VfFixture *fixture, const VfSideConfig *config)
{
    bool is_text_side = config->is_text && side_of(fixture, config) != VF_SIDE_COUNT;
    return is_text_side ? fixture->config->capture : VF_DEFAULT_CAPTURE;
}

static void add_capture(VfTool *tool, unsigned capture)
{
    if (capture != VF_DEFAULT_CAPTURE)
        add_part(tool, "the `capture` key", vf_hash(&capture, sizeof capture));
}

/* A key that is not set adds no part. */
static void add_setting(VfTool *tool, const char *label, const char *value)
{
    if (value)
        add_part(tool, label, vf_hash(value, strlen(value)));
}

static void add_skip_rule(VfTool *tool, const VfSkipRule *rule)
{
    if (rule->kind == VF_SKIP_BY_DEFAULT)
        return;

    const int numbers[] = {rule->kind, rule->status};
    VfHash state = vf_hash(numbers, sizeof numbers);
    if (rule->pattern)
        vf_hash_add_string(&state, rule->pattern);
    add_part(tool, "the `skip` key", state);
}

static void add_start_settings(VfTool *tool, const VfSideConfig *config)
{
    if (config->is_shell)
        add_setting(tool, "the `shell` key", config->command);
    add_setting(tool, "the `stdin` key", config->stdin_path);
    add_setting(tool, "the `workdir` key", config->workdir);
    if (config->memory > 0)
        add_part(tool, "the `memory` key", vf_hash(&config->memory, sizeof config->memory));
}

static void add_variables(const VfRunner *runner, VfTool *tool)
{
    for (char **variable = tool->environment; *variable; variable++) {
        const char *equals = strchr(*variable, '=');
        g_autofree char *label = g_strdup_printf("$%.*s", (int)(equals - *variable), *variable);
        add_part(tool, label, vf_portable_value(runner, equals + 1));
    }
}

static VfTool *make_tool(VfRunner *runner, const VfFixture *fixture, const VfSideConfig *config)
{
    const char *work = fixture->config->folder;
    VfTool *tool = g_atomic_rc_box_new0(VfTool);
    tool->generation = vf_disk_generation(runner->disk);
    tool->parts = vf_inputs_new();
    tool->environment = vf_side_environment(runner, config);

    g_autofree char *name = vf_expand_command_word(config->words.at[0], fixture, NULL);
    add_command(tool, config, side_of(fixture, config));
    add_capture(tool, vf_capture_of(fixture, config));
    add_start_settings(tool, config);
    add_skip_rule(tool, &config->skip);
    find_program(runner, tool, work, name);
    add_variables(runner, tool);
    add_part(tool, "the set of resource limits and the umask", vf_inherited_limits(runner));

    for (guint i = 0; i < config->inputs.len; i++) {
        g_autofree char *word = vf_expand_command_word(config->inputs.at[i], fixture, NULL);
        vf_add_declared_inputs(runner, work, word, tool->parts, &tool->generation);
    }

    tool->key = vf_inputs_id(tool->parts);
    return tool;
}

/* Whether the program's name or a declared input may hold a template variable. */
static bool varies_by_fixture(const VfSideConfig *config)
{
    for (guint i = 0; i < config->inputs.len; i++)
        if (strchr(config->inputs.at[i], '{'))
            return true;
    return strchr(config->words.at[0], '{') != NULL;
}

static VfTool *find_current_tool(VfRunner *runner, const VfSideConfig *config)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    VfTool *tool = g_hash_table_lookup(runner->tools, config);
    if (!tool || !vf_disk_unchanged(runner->disk, tool->generation))
        return NULL;
    return g_atomic_rc_box_acquire(tool);
}

VfTool *vf_tool_get(VfRunner *runner, const VfFixture *fixture, const VfSideConfig *config)
{
    VfTool *tool = find_current_tool(runner, config);
    if (tool)
        return tool;

    tool = make_tool(runner, fixture, config);
    if (varies_by_fixture(config))
        return tool;

    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    g_hash_table_replace(runner->tools, (void *)config, g_atomic_rc_box_acquire(tool));
    return tool;
}
